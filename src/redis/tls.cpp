#include "redis/tls.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/address.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/host_name_verification.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <utility>

#include "riffle/error.h"

namespace riffle::redis {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;
using boost::system::error_code;

// A server that does not speak TLS may wait for ever for the rest of what it takes for a command.
constexpr std::chrono::seconds kHandshakeLimit(5);

// A Stream as Asio's synchronous stream, which has no deadlines of its own.
struct Transport {
  using lowest_layer_type = Transport;
  using executor_type = asio::io_context::executor_type;

  Transport& lowest_layer() { return *this; }
  executor_type get_executor() const { return executor; }

  size_t read_some(asio::mutable_buffer buffer, error_code& /*failure*/) const {
    return socket->read_some({static_cast<char*>(buffer.data()), buffer.size()}, *patience);
  }

  size_t write_some(asio::const_buffer buffer, error_code& /*failure*/) const {
    socket->write({static_cast<const char*>(buffer.data()), buffer.size()}, *patience);
    return buffer.size();
  }

  std::unique_ptr<Stream> socket;
  executor_type executor;
  const Patience* patience = nullptr;  // Of the call in progress.
};

void check_tls(const error_code& failure) {
  if (failure) {
    throw ConnectionError(fmt::format("TLS failed: {}", failure.message()));
  }
}

bool is_ip_address(const std::string& host) {
  error_code failure;
  asio::ip::make_address(host, failure);
  return !failure;
}

class TlsStream final : public Stream {
 public:
  TlsStream(Transport transport, ssl::context& context) : stream_(std::move(transport), context) {}

  void shake_hands(const Address& address, const std::string& url_host, const Patience& patience) {
    const std::string& name = is_ip_address(address.host) ? url_host : address.host;
    if (!is_ip_address(name)) {
      SSL_set_tlsext_host_name(stream_.native_handle(), name.c_str());
    }
    stream_.set_verify_callback(
        [host = address.host, url_host](bool trusted, ssl::verify_context& chain) {
          const bool named = ssl::host_name_verification(host)(trusted, chain) ||
                             ssl::host_name_verification(url_host)(trusted, chain);
          if (trusted && !named) {
            X509_STORE_CTX_set_error(chain.native_handle(), X509_V_ERR_HOSTNAME_MISMATCH);
          }
          return named;
        });
    stream_.next_layer().patience = &patience;
    error_code failure;
    stream_.handshake(ssl::stream_base::client, failure);
    if (const long verdict = SSL_get_verify_result(stream_.native_handle()); verdict != X509_V_OK) {
      throw Error(ErrorCode::unavailable,
                  fmt::format("the certificate of Redis at {} is not trusted: {}",
                              address.to_string(), X509_verify_cert_error_string(verdict)));
    }
    check_tls(failure);
  }

  void write(std::string_view bytes, const Patience& patience) override {
    stream_.next_layer().patience = &patience;
    error_code failure;
    asio::write(stream_, asio::buffer(bytes.data(), bytes.size()), failure);
    check_tls(failure);
  }

  size_t read_some(std::span<char> buffer, const Patience& patience) override {
    stream_.next_layer().patience = &patience;
    error_code failure;
    const size_t size = stream_.read_some(asio::buffer(buffer.data(), buffer.size()), failure);
    check_tls(failure);
    return size;
  }

  bool is_quiet() const override { return stream_.next_layer().socket->is_quiet(); }

 private:
  ssl::stream<Transport> stream_;
};

void check_loaded(const error_code& failure, std::string_view what, std::string_view path) {
  if (failure) {
    throw Error(ErrorCode::invalid_setting,
                fmt::format("cannot use \"{}\" as the TLS {}: {}", path, what, failure.message()));
  }
}

}  // namespace

struct Tls::Context {
  asio::io_context never_run;  // Asio's stream wants one even for synchronous calls.
  ssl::context settings{ssl::context::tls_client};
};

Tls::Tls(const TlsOptions& options, std::string url_host)
    : context_(std::make_unique<Context>()), url_host_(std::move(url_host)) {
  ssl::context& settings = context_->settings;
  SSL_CTX_set_min_proto_version(settings.native_handle(), TLS1_2_VERSION);
  settings.set_verify_mode(ssl::verify_peer);
  // Or OpenSSL would ask at the terminal for an encrypted key's passphrase.
  settings.set_password_callback([](size_t, auto) { return std::string(); });
  error_code failure;
  if (options.ca_file.empty()) {
    settings.set_default_verify_paths(failure);
  } else {
    settings.load_verify_file(options.ca_file, failure);
  }
  check_loaded(failure, "CA file", options.ca_file);
  if (!options.certificate_file.empty() || !options.key_file.empty()) {
    settings.use_certificate_chain_file(options.certificate_file, failure);
    check_loaded(failure, "certificate file", options.certificate_file);
    settings.use_private_key_file(options.key_file, ssl::context::pem, failure);
    check_loaded(failure, "key file", options.key_file);
  }
}

Tls::~Tls() = default;

std::unique_ptr<Stream> Tls::secure(std::unique_ptr<Stream> socket, const Address& address,
                                    const Patience& patience) const {
  auto stream = std::make_unique<TlsStream>(
      Transport{std::move(socket), context_->never_run.get_executor()}, context_->settings);
  try {
    stream->shake_hands(
        address, url_host_,
        {std::min(patience.deadline, Clock::now() + kHandshakeLimit), patience.keep_waiting});
  } catch (const ConnectionError& error) {
    throw ConnectionError(fmt::format("{}, in the TLS handshake", error.what()));
  }
  return stream;
}

}  // namespace riffle::redis

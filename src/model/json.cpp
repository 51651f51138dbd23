#include "model/json.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <memory_resource>

#include "model/limits.h"
#include "model/text.h"

namespace riffle {

namespace ondemand = simdjson::ondemand;

const Json* Json::find(std::string_view name) const {
  const auto found = std::find_if(children.rbegin(), children.rend(),
                                  [name](const Json& member) { return member.key == name; });
  return found == children.rend() ? nullptr : &*found;
}

std::string describe(const Json& value) {
  const std::string shown = excerpt(value.text);
  return value.kind == JsonKind::string ? shown : shown.substr(1, shown.size() - 2);
}

// simdjson's DOM refuses numbers past 64 bits and forgets how values were written, so this builds
// its own tree from the On-Demand parser. That validates only what is visited: everything is.
class JsonParser::State {
 public:
  const Json& parse(std::string_view json, ErrorCode code) {
    code_ = code;
    open_.clear();
    arena_.release();

    // In brackets, a document that is one plain value is a value like any other.
    buffer_.assign(1, '[').append(json).append(1, ']');
    const size_t size = buffer_.size();
    buffer_.append(simdjson::SIMDJSON_PADDING, ' ');

    ondemand::document document = take(parser_.iterate(buffer_.data(), size, buffer_.size()));
    const Json wrapper = read(take(document.get_value()), 0);
    if (wrapper.children.size() != 1 || wrapper.source.size() != size) {
      throw Error(code_, "not valid JSON: expected exactly one value");
    }
    return wrapper.children.front();
  }

 private:
  template <typename Value>
  Value take(simdjson::simdjson_result<Value> result) const {
    if (const simdjson::error_code error = result.error()) {
      throw Error(code_, fmt::format("not valid JSON: {}", simdjson::error_message(error)));
    }
    return std::move(result).value_unsafe();
  }

  Json read(ondemand::value value, size_t depth) {
    Json node;
    node.source = trimmed(value.raw_json_token());
    node.text = node.source;
    const ondemand::json_type type = take(value.type());
    if (type == ondemand::json_type::string) {
      node.kind = JsonKind::string;
      node.text = take(value.get_string());
    } else if (type == ondemand::json_type::array || type == ondemand::json_type::object) {
      node.kind = type == ondemand::json_type::array ? JsonKind::array : JsonKind::object;
      read_children(node, value, depth);
    } else if (is_json_number(node.source)) {
      node.kind = JsonKind::number;
    } else if (node.source == "true" || node.source == "false") {
      node.kind = JsonKind::boolean;
    } else if (node.source != "null") {
      throw Error(code_, fmt::format("not valid JSON: {} is no value", excerpt(node.source)));
    }
    return node;
  }

  void read_children(Json& node, ondemand::value& value, size_t depth) {
    if (depth > limits::kDepth) {
      throw Error(ErrorCode::limit_exceeded,
                  fmt::format("JSON is nested deeper than the limit of {} levels", limits::kDepth));
    }
    const size_t first = open_.size();
    if (node.kind == JsonKind::array) {
      for (auto element : take(value.get_array())) {
        open_.push_back(read(take(element), depth + 1));
      }
    } else {
      for (auto member : take(value.get_object())) {
        ondemand::field field = take(member);
        const std::string_view key = take(field.unescaped_key());
        open_.push_back(read(field.value(), depth + 1));
        open_.back().key = key;
      }
    }

    const size_t count = open_.size() - first;
    Json* children = std::pmr::polymorphic_allocator<Json>(&arena_).allocate(count);
    std::uninitialized_copy_n(open_.data() + first, count, children);
    open_.resize(first);
    node.children = {children, count};

    const std::string_view last_token = count == 0 ? node.source : node.children.back().source;
    const size_t close = buffer_.find_first_of("]}", last_token.end() - buffer_.data());
    node.source = {node.source.data(), buffer_.data() + close + 1};
    node.text = node.source;
  }

  ondemand::parser parser_;
  ErrorCode code_ = ErrorCode::internal;
  std::string buffer_;
  std::vector<Json> open_;  // The children so far of every container being read.
  std::array<std::byte, 8192> first_block_;
  std::pmr::monotonic_buffer_resource arena_{first_block_.data(), first_block_.size()};
};

JsonParser::JsonParser() : state_(new State) {}
JsonParser::JsonParser(JsonParser&&) noexcept = default;
JsonParser& JsonParser::operator=(JsonParser&&) noexcept = default;
JsonParser::~JsonParser() = default;

const Json& JsonParser::parse(std::string_view json, ErrorCode code) {
  return state_->parse(json, code);
}

bool is_json_number(std::string_view text) {
  size_t at = 0;
  const auto skip = [&](char one, char other) {
    const bool found = at < text.size() && (text[at] == one || text[at] == other);
    at += found ? 1 : 0;
    return found;
  };
  const auto skip_digits = [&] {
    const size_t start = at;
    while (at < text.size() && text[at] >= '0' && text[at] <= '9') {
      ++at;
    }
    return at > start;
  };

  skip('-', '-');
  if (!skip('0', '0') && !skip_digits()) {
    return false;
  }
  if (skip('.', '.') && !skip_digits()) {
    return false;
  }
  if (skip('e', 'E')) {
    skip('+', '-');
    if (!skip_digits()) {
      return false;
    }
  }
  return at == text.size();
}

void append_quoted(std::string& out, std::string_view text) {
  const auto needs_escape = [](unsigned char byte) {
    return byte < 0x20 || byte == '"' || byte == '\\';
  };
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";

  out += '"';
  for (auto rest = text.begin();;) {
    const auto special = std::find_if(rest, text.end(), needs_escape);
    out.append(rest, special - rest);
    if (special == text.end()) {
      break;
    }
    if (const size_t known = kEscaped.find(*special); known != std::string_view::npos) {
      out += {'\\', kEscapes[known]};
    } else {
      out += fmt::format("\\u{:04x}", static_cast<int>(*special));
    }
    rest = special + 1;
  }
  out += '"';
}

std::string to_json_string(std::string_view text) {
  std::string out;
  append_quoted(out, text);
  return out;
}

std::string minified(std::string_view json) {
  // The SIMD kernels store whole vectors, so they can write past the end of the result.
  std::string out(json.size() + simdjson::SIMDJSON_PADDING, '\0');
  size_t size = 0;
  if (simdjson::minify(json.data(), json.size(), out.data(), size) != simdjson::SUCCESS) {
    throw Error(ErrorCode::internal, "cannot minify invalid JSON");
  }
  out.resize(size);
  return out;
}

std::string& ObjectWriter::member(std::string_view name) {
  if (!empty_) {
    out_ += ',';
  }
  empty_ = false;
  append_quoted(out_, name);
  return out_ += ':';
}

}  // namespace riffle

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The back end of a shop's search form, on the JDK alone. The query goes in the URL, and the Link
 * header leads to each next page, so no JSON library is needed to pass the pages on.
 *
 * <pre>
 * riffle import products examples/products.jsonl && riffle serve &
 * java examples/SearchForm.java http://127.0.0.1:7380 q=lamp category=lighting max_price=
 * </pre>
 */
public final class SearchForm {
  // One constant filter serves the whole form: a box left empty drops its condition, and what the
  // user typed is never pasted in.
  private static final String FILTER =
      "title CONTAINS $q? AND category IN $category? AND price <= $max_price?";

  private static final Pattern NEXT_LINK = Pattern.compile("<([^>]*)>; rel=\"next\"");

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public static void main(String[] words) throws IOException, InterruptedException {
    URI service = URI.create(words[0]);
    Optional<String> next = Optional.of(firstPage(List.of(words).subList(1, words.length)));
    while (next.isPresent()) {
      HttpResponse<byte[]> page = get(service.resolve(next.get()));
      System.out.write(page.body());
      System.out.println();
      String links = page.headers().firstValue("Link").orElseThrow();
      next = NEXT_LINK.matcher(links).results().findFirst().map(link -> link.group(1));
    }
  }

  /** Each box is NAME=VALUE. */
  private static String firstPage(List<String> boxes) {
    StringBuilder target = new StringBuilder("/v1/collections/products/records");
    target.append("?sort=price&limit=3&filter=").append(URLEncoder.encode(FILTER, UTF_8));
    for (String box : boxes) {
      String[] parts = box.split("=", 2);
      target.append("&param.").append(URLEncoder.encode(parts[0], UTF_8));
      target.append('=').append(URLEncoder.encode(parts[1], UTF_8));
    }
    return target.toString();
  }

  private static HttpResponse<byte[]> get(URI uri) throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).timeout(Duration.ofSeconds(30));
    Optional.ofNullable(System.getenv("RIFFLE_API_KEY"))
        .ifPresent(key -> request.header("Authorization", "Bearer " + key));
    HttpResponse<byte[]> response =
        HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new IOException(new String(response.body(), UTF_8));
    }
    return response;
  }
}

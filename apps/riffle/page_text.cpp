#include "page_text.h"

#include <fmt/core.h>

#include "display_text.h"
#include "io/flat_table.h"
#include "model/json.h"
#include "terminal.h"
#include "text_table.h"

namespace riffle::cli {
namespace {

// A feed's items need not be objects.
std::string as_record(const std::string& item) {
  return item.starts_with('{') ? item : "{\"value\":" + item + "}";
}

std::string items_text(const std::vector<std::string>& items) {
  io::FlatTable flat;
  for (const std::string& item : items) {
    flat.row(as_record(item));
  }
  if (flat.columns().empty()) {
    return "";
  }
  TextTable table(flat.columns());
  for (const std::string& item : items) {
    const std::string record = as_record(item);
    for (const Json* value : flat.row(record)) {
      table.add_cell(value != nullptr ? value->text : "",
                     value != nullptr && value->kind == JsonKind::number);
    }
  }
  return table.render(terminal_width()) + '\n';
}

std::string facet_text(const Facet& facet) {
  JsonParser parser;
  TextTable table({facet.field, "count"});
  for (const FacetValue& entry : facet.values) {
    const Json& value = parser.parse(entry.value, ErrorCode::internal);
    table.add_cell(value.text, value.kind == JsonKind::number);
    table.add_cell(with_commas(entry.count), true);
  }
  return table.render(terminal_width()) + '\n';
}

}  // namespace

std::string page_text(const Page& page) {
  std::string text = items_text(page.items);
  for (const Facet& facet : page.facets) {
    text += facet_text(facet);
  }
  if (const std::optional<Explanation>& explain = page.explain) {
    text +=
        fmt::format("engine: {}\nsource: {}\nplan: {}\nround trips: {}\ntime: {:.3f} ms\n",
                    explain->engine, explain->source, harmless(explain->plan), explain->round_trips,
                    std::chrono::duration<double, std::milli>(explain->time).count());
  }
  if (page.position) {
    text += fmt::format("position: {}\n", with_commas(*page.position));
  }
  if (page.page && page.pages > 0U) {
    text += fmt::format("page: {} of {}\n", with_commas(*page.page), with_commas(*page.pages));
  }
  if (!page.page && page.has_prev && page.start_cursor) {
    text += fmt::format("previous: --before {}\n", *page.start_cursor);
  }
  if (page.has_next && page.end_cursor) {
    text += fmt::format("next: --after {}\n", *page.end_cursor);
  }
  return text + fmt::format("total: {}\n", with_commas(page.total));
}

}  // namespace riffle::cli

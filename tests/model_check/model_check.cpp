#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <ctime>
#include <optional>

#include <nlohmann/json.hpp>

#include "model_check/model.h"
#include "model_check/subject.h"

namespace riffle::test {
namespace {

using nlohmann::json;

struct ModelView {
  std::vector<ModelField> by;
  ModelSort sort;
};

// A list that is asked for again and again, so that cursors and caches meet later writes.
struct Listing {
  ModelFilter filter;
  ModelSort sort;
  json request;
  std::string cursor{};
  ModelRecord cursor_record{};
};

class ModelCheck {
 public:
  ModelCheck(Subject& subject, uint64_t seed) : subject_(subject), dice_(seed) {
    fields_.push_back({"id", dice_.one_in(2) ? "int" : "keyword"});
    for (size_t count = 2 + dice_.below(5); count > 0; --count) {
      fields_.push_back({
          dice_.pick<std::string>({"f", "名称", "with space ", "nested"}) + std::to_string(count),
          dice_.pick<std::string>({"text", "text", "keyword", "int", "float", "bool", "timestamp"}),
          dice_.one_in(4),
      });
      if (fields_.back().name.starts_with("nested")) {
        fields_.back().name += ".x";
      }
    }
    if (subject.archives()) {
      archive_field_ = dice_.one_in(4) ? "_created" : "at";
      fields_.push_back({"at", "timestamp"});
    }
    shards_ = dice_.pick<int>({1, 2, 5, 16});
    id_range_ = dice_.pick<size_t>({8, 60, 400});
    subject_.create(draw_schema());
    put(id_range_ / 2);
  }

  void step() {
    subject_.disturb();
    const size_t roll = dice_.below(100);
    if (roll < 14) {
      return put(dice_.one_in(6) ? dice_.below(id_range_) : 1);
    }
    if (roll < 20) {
      return patch();
    }
    if (roll < 26) {
      return remove();
    }
    if (roll < 27) {
      return remove_matching();
    }
    if (roll < 29) {
      return subject_.alter(draw_schema());
    }
    if (listings_.empty() || dice_.one_in(2)) {
      listings_.push_back(draw_listing());
    }
    if (listings_.size() > 4) {
      listings_.erase(listings_.begin());
    }
    query(listings_[dice_.one_in(2) ? listings_.size() - 1 : dice_.below(listings_.size())]);
  }

 private:
  // Records have all the fields. A schema declares some, in some order.
  std::string draw_schema() {
    listings_.clear();
    declared_ = {fields_.front()};
    for (const ModelField& field : std::span(fields_).subspan(1)) {
      if (dice_.one_in(6) && field.name != archive_field_) {
        continue;
      }
      declared_.insert(dice_.one_in(2) ? declared_.begin() : declared_.end(), field);
    }
    nlohmann::ordered_json schema = {
        {"id", "id"}, {"shards", shards_}, {"timezone", "Asia/Shanghai"}};
    for (const ModelField& field : declared_) {
      schema["fields"][field.name] = field.type + (field.is_list ? "[]" : "");
    }
    if (!archive_field_.empty()) {
      // All that is past, or else what is before the middle of the samples' times.
      const int64_t seconds = std::time(nullptr) - 1'772'330'400;
      const bool keeps_none = archive_field_ == "_created" || dice_.one_in(3);
      schema["archive"] = {{"field", archive_field_},
                           {"keep", fmt::format("{}s", keeps_none ? 0 : seconds)}};
    }
    views_.assign(dice_.below(4), {});
    for (ModelView& view : views_) {
      std::vector<std::string> by;
      for (const ModelField& field : declared_) {
        if (!dice_.one_in(5) || (field.is_list && !by.empty())) {
          continue;
        }
        view.by.push_back(field);
        by.push_back(field.name);
      }
      view.sort = draw_sort();
      schema["views"].push_back({{"by", by}, {"sort", sort_text(view.sort)}});
    }
    schema_ = schema.dump();
    return schema_;
  }

  ModelSort draw_sort() {
    std::vector<std::string> unused = {"_created"};
    for (const ModelField& field : declared_) {
      if (!field.is_list) {
        unused.push_back(field.name);
      }
    }
    ModelSort sort;
    for (size_t keys = dice_.pick<size_t>({0, 1, 1, 1, 2, 3}); keys > 0 && !unused.empty();
         --keys) {
      sort.push_back({dice_.pick(unused), dice_.one_in(2)});
      std::erase(unused, sort.back().field);
    }
    return sort;
  }

  Sample draw_id() {
    if (fields_.front().type == "keyword" || dice_.one_in(8)) {
      return draw_sample(dice_, fields_.front().type, id_range_ < 10 ? 1 : 4);
    }
    const auto id = static_cast<int64_t>(dice_.below(id_range_));
    return {std::to_string(id), id};
  }

  static std::string id_text(const ModelRecord& record) {
    const Meaning& id = record.meanings.at("id").front();
    const auto* number = std::get_if<int64_t>(&id);
    return number != nullptr ? std::to_string(*number) : to_utf8(std::get<std::u32string>(id));
  }

  // Null if there is none. An empty id is passed over, as it cannot be put in a URL's path.
  ModelRecord* pick_record() {
    if (model_.records.empty()) {
      return nullptr;
    }
    const auto index = static_cast<ptrdiff_t>(dice_.below(model_.records.size()));
    ModelRecord& record = std::next(model_.records.begin(), index)->second;
    return id_text(record).empty() ? nullptr : &record;
  }

  void put(size_t count) {
    std::vector<std::string> records;
    for (; count > 0; --count) {
      const Sample id = draw_id();
      ModelRecord& record = model_.records[id.meaning];
      record.meanings["id"] = {id.meaning};
      record.meanings.try_emplace("_created", std::vector<Meaning>{++inserts_});
      record.members["id"] = id.json;
      record.members["padding"] =
          fmt::format("\"{:x<{}}\"", "", dice_.one_in(5) ? dice_.below(2000) : 0);
      for (const ModelField& field : std::span(fields_).subspan(1)) {
        redraw(dice_, field, record);
      }
      records.push_back(record.json());
    }
    if (!records.empty()) {
      subject_.put_many(records);
    }
  }

  void patch() {
    ModelRecord* record = pick_record();
    if (record == nullptr) {
      return;
    }
    const std::string member = redraw(dice_, fields_[1 + dice_.below(fields_.size() - 1)], *record);
    const std::string value = record->members.try_emplace(member, "null").first->second;
    if (value == "null") {
      record->members.erase(member);
    }
    subject_.patch(id_text(*record), fmt::format("{{\"{}\":{}}}", member, value));
  }

  void remove() {
    const ModelRecord* record = pick_record();
    if (record == nullptr) {
      return;
    }
    subject_.remove(id_text(*record));
    model_.records.erase(Meaning(record->meanings.at("id").front()));
  }

  void remove_matching() {
    const ModelFilter filter = FilterDrawer(dice_, declared_, false).draw(1);
    const size_t removed = std::erase_if(
        model_.records, [&](const auto& entry) { return filter.matches(entry.second); });
    ASSERT_EQ(subject_.remove_matching(filter.text), removed) << filter.text;
    put(removed / 2);
  }

  Listing draw_listing() {
    FilterDrawer drawer(dice_, declared_, true);
    Listing listing{dice_.one_in(8) ? ModelFilter{} : drawer.draw(2), draw_sort(), {}};
    if (!views_.empty() && dice_.one_in(2)) {
      aim_at(dice_.pick(views_), drawer, listing);
    }
    listing.request = {{"filter", listing.filter.text}, {"sort", sort_text(listing.sort)}};
    for (const auto& [name, value] : drawer.params()) {
      listing.request["params"][name] = json::parse(value);
    }
    return listing;
  }

  // Makes it a query that the view answers, forwards or backwards, or that it narrows.
  void aim_at(const ModelView& view, FilterDrawer& drawer, Listing& listing) {
    std::vector<ModelFilter> conditions;
    conditions.reserve(view.by.size() + 2);
    for (const ModelField& field : view.by) {
      conditions.push_back(drawer.draw_equality(field));
    }
    for (const ModelField& field : declared_) {
      if (!view.sort.empty() && field.name == view.sort.front().field && dice_.one_in(2)) {
        conditions.push_back(drawer.draw_comparison(field));
      }
    }
    if (dice_.one_in(4)) {
      conditions.push_back(drawer.draw(1));
    }
    listing.filter = conditions.empty() ? ModelFilter{} : FilterDrawer::joined(conditions, true);
    if (dice_.one_in(6)) {
      return;
    }
    listing.sort = view.sort;
    if (dice_.one_in(2)) {
      return;
    }
    for (ModelSortKey& key : listing.sort) {
      key.descending = !key.descending;
    }
  }

  void query(Listing& listing) {
    const std::vector<const ModelRecord*> matches = model_.select(listing.filter, listing.sort);
    const auto limit = dice_.pick<size_t>({0, 1, 2, 3, 7, 20, 20, 1000});
    json request = listing.request;
    request["limit"] = limit;
    json expected = {{"total", matches.size()}, {"page", nullptr}, {"pages", nullptr}};
    const std::optional<std::pair<size_t, size_t>> ranks =
        draw_window(listing, matches, request, expected);
    const ModelField faceted = dice_.pick(declared_);
    if (dice_.one_in(3)) {
      request["facets"] = {{{"field", faceted.name},
                            {"limit", dice_.pick<int>({2, 100})},
                            {"exclude_own", dice_.one_in(2)}}};
    }

    SCOPED_TRACE(schema_ + "\n" + request.dump());
    json page = json::parse(subject_.query(request.dump()));
    ASSERT_EQ(page.is_null(), !ranks);
    if (!ranks) {
      return;
    }
    const auto [begin, end] = *ranks;
    if (limit > 0) {
      expected["pages"] = (matches.size() + limit - 1) / limit;
    }
    expected["has_prev"] = begin > 0;
    expected["has_next"] = end < matches.size();
    expected["items"] = json::array();
    for (size_t rank = begin; rank < end; ++rank) {
      expected["items"].push_back(json::parse(matches[rank]->json()));
    }
    for (const auto& member : expected.items()) {
      ASSERT_EQ(page.at(member.key()), member.value()) << member.key();
    }
    if (request.contains("facets")) {
      check_facet(listing, faceted, request["facets"][0], page);
    }

    ASSERT_EQ(page.at("end_cursor").is_null(), begin == end);
    if (begin == end) {
      return;
    }
    const bool takes_end = dice_.one_in(2);
    listing.cursor = page.at(takes_end ? "end_cursor" : "start_cursor");
    listing.cursor_record = *matches[takes_end ? end - 1 : begin];
  }

  // Adds a way of paging to the request, and returns the ranks that it should give.
  std::optional<std::pair<size_t, size_t>> draw_window(
      const Listing& listing, const std::vector<const ModelRecord*>& matches, json& request,
      json& expected) {
    const size_t limit = request["limit"];
    const size_t total = matches.size();
    if (!listing.cursor.empty() && dice_.one_in(2)) {
      const bool is_after = dice_.one_in(2);
      request[is_after ? "after" : "before"] = listing.cursor;
      const size_t rank =
          std::count_if(matches.begin(), matches.end(), [&](const ModelRecord* match) {
            return is_after ? !Model::precedes(listing.sort, listing.cursor_record, *match)
                            : Model::precedes(listing.sort, *match, listing.cursor_record);
          });
      if (is_after) {
        return {{rank, std::min(rank + limit, total)}};
      }
      return {{rank - std::min(rank, limit), rank}};
    }

    size_t offset = dice_.one_in(2) ? 0 : dice_.below(total + 3);
    if (const ModelRecord* record = pick_record();
        record != nullptr && limit > 0 && dice_.one_in(5)) {
      request["around"] = id_text(*record);
      const size_t rank = std::find(matches.begin(), matches.end(), record) - matches.begin();
      if (rank == total) {
        return std::nullopt;
      }
      expected["position"] = rank + 1;
      offset = rank / limit * limit;
    } else if (limit > 0 && dice_.one_in(2)) {
      offset = offset / limit * limit;
      request["page"] = offset / limit + 1;
    } else {
      request["offset"] = offset;
    }
    if (limit > 0) {
      expected["page"] = offset / limit + 1;
    }
    return {{std::min(offset, total), std::min(offset + limit, total)}};
  }

  void check_facet(const Listing& listing, const ModelField& field, const json& facet,
                   const json& page) const {
    auto expected = model_.facet(listing.filter, field.name, facet["exclude_own"]);
    expected.resize(std::min<size_t>(expected.size(), facet["limit"]));
    std::vector<std::pair<Meaning, uint64_t>> actual;
    for (const json& entry : page.at("facets").at(field.name)) {
      actual.emplace_back(meaning_in_facet(field.type, entry.at("value").dump()),
                          entry.at("count"));
    }
    ASSERT_EQ(actual, expected);
  }

  Subject& subject_;
  Dice dice_;
  Model model_;
  std::vector<ModelField> fields_;
  std::vector<ModelField> declared_;
  std::vector<ModelView> views_;
  std::string schema_;
  std::string archive_field_;
  int shards_ = 1;
  size_t id_range_ = 1;
  int64_t inserts_ = 0;
  std::vector<Listing> listings_;
};

}  // namespace

void check_against_model(Subject& subject, uint64_t seed, int steps) {
  ModelCheck check(subject, seed);
  for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
    SCOPED_TRACE(fmt::format("seed {}, step {}", seed, step));
    try {
      check.step();
    } catch (const std::exception& error) {
      FAIL() << error.what();
    }
  }
}

}  // namespace riffle::test

#pragma once

// The parameters that several commands have, and how each is read.

#include <initializer_list>
#include <string>
#include <vector>

#include "command.h"
#include "riffle/page.h"
#include "riffle/query.h"
#include "riffle/record.h"

namespace riffle::cli {

inline constexpr Parameter kCollection{"NAME", "", "The collection", Parameter::Count::required};
inline constexpr Parameter kRecordId{"ID", "", "The record's id", Parameter::Count::required};

inline constexpr Parameter kParam{
    "--param", "K=V", "The value of $K in the filter. Repeat a K, or give a JSON array, for a list",
    Parameter::Count::repeated};
Params read_param_flags(const Arguments& arguments, std::string_view filter);

// FILTER, --param, --sort and --fields.
std::vector<Parameter> selection_parameters();

// --limit, --page, --offset, --after, --before and --json.
std::vector<Parameter> paging_parameters();

// From whichever of those two groups the command has.
Query read_query(const Arguments& arguments);
void print_page(const Page& page, const Arguments& arguments);

inline constexpr Parameter kIfVersion{"--if-version", "V",
                                      "Only if the record exists at this version"};
Precondition read_precondition(const Arguments& arguments);

inline constexpr Parameter kWithVersion{"--with-version", "",
                                        "Print {\"id\", \"version\", \"record\"}"};
void print_record(const Record& record, const Arguments& arguments);

// The parameter JSON, or standard input if that is "-" or missing.
std::string read_json(const Arguments& arguments);

inline constexpr Parameter kSchemaFile{
    "--schema", "FILE", "The schema: a JSON file, - for standard input, or the JSON itself"};
inline constexpr Parameter kSchemaPosition{"SCHEMA", "", "The same as --schema"};

// Checked, so that a bad one starts no server.
std::string read_schema(const Arguments& arguments);

std::vector<Parameter> joined(std::initializer_list<std::vector<Parameter>> groups);

}  // namespace riffle::cli

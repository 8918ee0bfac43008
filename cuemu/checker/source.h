/* What only the user's source can tell: its lines, and the names in them. The reading is by shape,
 * and a file that has been moved tells nothing. */
#pragma once

#include <set>
#include <vector>

#include "sites.h"

namespace cuemu {

/* A line without its indent, or "" if that cannot be read now. */
std::string source_line(const std::string &file, int line);
std::string indented_source_line(const std::string &file, int line);
inline std::string source_line(const Site &site) { return source_line(site.file, site.line); }

/* The arguments of the call at the site whose name begins so, without casts or spaces. */
std::vector<std::string> arguments_at(const Site &site, const std::string &name);

/* The expression, followed by what was last assigned to each name in it. */
std::string with_definitions(const Site &site, const std::string &expression);

/* The names that are indexed on the line, and those of them that are assigned to. */
std::set<std::string> indexed_names(const Site &site);
std::set<std::string> assigned_arrays(const Site &site);

/* Whether the line reads the variable only as an argument of a shuffle. */
bool is_only_shuffled(const Site &site, const std::string &variable);

/* Whether the nearest `TYPE name[` is among a function's parameters, which makes it a pointer. */
bool is_array_parameter(const Site &site, const std::string &name);
/* Whether the file has `TYPE name[`, or a list of such, at or above the line. */
bool is_declared_as_array(const Site &site, const std::string &name);
/* The same for `*name` or `name[]`, at the end of a parameter or before a value. */
bool is_declared_as_pointer(const Site &site, const std::string &name);

} // namespace cuemu

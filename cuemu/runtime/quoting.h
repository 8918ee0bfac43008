/* Users' text, such as a file's name or a line of it, made safe to show. */
#pragma once

#include <cstdio>
#include <string>

namespace cuemu {

/* Control characters, and bytes that are not UTF-8, become question marks. */
std::string printable(const std::string &text);
std::string json_string(const std::string &text);
__attribute__((format(printf, 1, 2))) std::string formatted(const char *format, ...);

} // namespace cuemu

/* Making text, and making users' text, such as a file's name or a line of it, safe to show. */
#pragma once

#include <cstdarg>
#include <cstdio>
#include <string>

namespace cuemu {

/* Control characters, and bytes that are not UTF-8, become question marks. */
std::string printable(const std::string &text);
std::string json_string(const std::string &text);
__attribute__((format(printf, 1, 2))) std::string formatted(const char *format, ...);
std::string vformatted(const char *format, va_list arguments);

} // namespace cuemu

#include "format.h"

#include <cstdlib>

#include "runtime.h"

namespace cuemu {

/* The length of the valid character at `text`, or 0. */
static size_t character_length(const unsigned char *text) {
    if (*text < 0x80) return *text >= ' ' && *text != 0x7F;
    size_t length = *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : 2;
    unsigned value = *text & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        value = value << 6 | (text[i] & 0x3F);
    }
    const unsigned least[] = {0, 0, 0xA0, 0x800, 0x10000};
    bool is_valid = *text >= 0xC2 && *text <= 0xF4 && value >= least[length] && value <= 0x10FFFF &&
                    value >> 11 != 0x1B;
    return is_valid ? length : 0;
}

std::string printable(const std::string &text) {
    std::string clean;
    for (size_t at = 0; at < text.size();) {
        size_t length = character_length(reinterpret_cast<const unsigned char *>(&text[at]));
        clean += length ? text.substr(at, length) : text[at] == '\t' ? " " : "?";
        at += length ? length : 1;
    }
    return clean;
}

std::string json_string(const std::string &text) {
    std::string quoted = "\"";
    for (char c : printable(text)) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += c;
    }
    return quoted + '"';
}

std::string vformatted(const char *format, va_list arguments) {
    char *bytes;
    int length = vasprintf(&bytes, format, arguments);
    if (length < 0) give_up("out of memory.");
    std::string text(bytes, (size_t)length);
    free(bytes);
    return text;
}

std::string formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::string text = vformatted(format, arguments);
    va_end(arguments);
    return text;
}

} // namespace cuemu

/* Pieces of a page. Text from a user passes through `escaped`, and so stays text. */
#pragma once

#include <string>

namespace cuemu {

std::string escaped(const std::string &text);

/* One picture. A style is a class of PAGE_STYLE. */
class Drawing {
public:
    /* A `note` shows when the pointer rests on the shape. */
    void box(double x, double y, double width, double height, const char *style,
             const std::string &note = "");
    void line(double x1, double y1, double x2, double y2, const char *style);
    void dot(double x, double y, const char *style, const std::string &note);
    void text(double x, double y, const std::string &words, const char *style = "");

    std::string figure(double height, const std::string &caption) const;

    static constexpr double WIDTH = 880;

private:
    std::string shapes;
};

extern const char PAGE_STYLE[];

} // namespace cuemu

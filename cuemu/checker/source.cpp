#include "source.h"

#include <algorithm>
#include <climits>
#include <fstream>
#include <libgen.h>
#include <map>
#include <mutex>
#include <unistd.h>

namespace cuemu {
namespace {

constexpr size_t NOWHERE = std::string::npos;
constexpr int LONGEST_CALL = 4; /* in lines */

struct Sources {
    std::mutex lock;
    std::map<std::string, std::vector<std::string>> lines;
    /* The calls on a line, in the order that they first ran. */
    std::map<std::string, std::vector<const Site *>> calls;
};

Sources &sources() {
    static Sources *only = new Sources;
    return *only;
}

bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_'; }

std::string without_spaces(std::string text) {
    text.erase(
        std::remove_if(text.begin(), text.end(), [](char c) { return c == ' ' || c == '\t'; }),
        text.end());
    return text;
}

/* The comma or closing bracket that ends what begins at `at`, or the text's end. */
size_t end_of_item(const std::string &text, size_t at) {
    for (int depth = 0; at < text.size(); at++) {
        depth += (text[at] == '(' || text[at] == '[') - (text[at] == ')' || text[at] == ']');
        if (depth < 0 || (depth == 0 && (text[at] == ',' || text[at] == ';'))) break;
    }
    return std::min(at, text.size());
}

/* `(void**)&p`, `(void**)(&p)` and `reinterpret_cast<void**>(&p)` all give `&p`. */
std::string without_casts(std::string text) {
    if (size_t cast = text.find("_cast<"); cast != NOWHERE && text.find('(') > cast)
        text.erase(0, text.find('('));
    while (text.size() > 2 && text[0] == '(') {
        size_t close = end_of_item(text, 1);
        if (close + 1 == text.size()) text = text.substr(1, close - 1);
        else if (close < text.size() && text[close - 1] == '*') text.erase(0, close + 1);
        else break;
    }
    return text;
}

/* Calls `visit` with each name in the text, and with where it ends. */
template <class Visit> void each_name(const std::string &text, Visit visit) {
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        for (end = start; end < text.size() && is_in_name(text[end]);) end++;
        if (end > start && !isdigit((unsigned char)text[start]))
            visit(text.substr(start, end - start), end);
    }
}

/* What follows the = at `at`, give or take spaces, or NOWHERE if there is none. */
size_t after_assignment(const std::string &text, size_t at) {
    at = text.find_first_not_of(' ', at);
    return at != NOWHERE && text[at] == '=' && text[at + 1] != '=' ? at + 1 : NOWHERE;
}

size_t turn_on_line(const Site &site, const std::string &name) {
    std::lock_guard<std::mutex> hold(sources().lock);
    std::vector<const Site *> &calls = sources().calls[site.text() + name];
    auto turn = (size_t)(std::find(calls.begin(), calls.end(), &site) - calls.begin());
    if (turn == calls.size()) calls.push_back(&site);
    return turn;
}

} // namespace

std::string indented_source_line(const std::string &file, int line) {
    std::lock_guard<std::mutex> hold(sources().lock);
    auto [found, is_new] = sources().lines.try_emplace(file);
    std::vector<std::string> &lines = found->second;
    if (is_new) {
        std::ifstream in(file);
        /* A lab's files are named from the folder above its program. */
        char self[PATH_MAX] = "";
        if (!in && readlink("/proc/self/exe", self, sizeof self - 1) > 0)
            in.open(std::string(dirname(self)) + "/../" + file);
        for (std::string text; std::getline(in, text);) {
            text.erase(text.find_last_not_of(" \t\r") + 1);
            lines.push_back(text);
        }
    }
    return line >= 1 && (size_t)line <= lines.size() ? lines[line - 1] : "";
}

std::string source_line(const std::string &file, int line) {
    std::string text = indented_source_line(file, line);
    return text.erase(0, text.find_first_not_of(" \t"));
}

std::vector<std::string> arguments_at(const Site &site, const std::string &name) {
    std::string text = without_spaces(source_line(site));
    size_t at = text.find(name);
    for (size_t turn = turn_on_line(site, name); turn > 0 && at != NOWHERE; turn--)
        at = text.find(name, at + 1);
    if (at == NOWHERE) return {};
    for (int next = 1; next < LONGEST_CALL; next++)
        text += without_spaces(source_line(site.file, site.line + next));
    std::vector<std::string> arguments;
    at = text.find('(', at);
    for (size_t end; at < text.size() && text[at] != ')' && text[at] != ';'; at = end) {
        end = end_of_item(text, at + 1);
        arguments.push_back(without_casts(text.substr(at + 1, end - at - 1)));
    }
    return arguments;
}

std::string with_definitions(const Site &site, const std::string &expression) {
    std::string all = expression;
    each_name(expression, [&](const std::string &wanted, size_t) {
        size_t before = all.size();
        for (int line = site.line; line > 0 && all.size() == before; line--) {
            std::string text = source_line(site.file, line);
            each_name(text, [&](const std::string &name, size_t end) {
                if (size_t value = after_assignment(text, end); name == wanted && value != NOWHERE)
                    all +=
                        ";" + without_spaces(text.substr(value, end_of_item(text, value) - value));
            });
        }
    });
    return all;
}

std::set<std::string> indexed_names(const Site &site) {
    std::string text = source_line(site);
    std::set<std::string> names;
    each_name(text, [&](const std::string &name, size_t end) {
        if (text[end] == '[') names.insert(name);
    });
    return names;
}

std::set<std::string> assigned_arrays(const Site &site) {
    std::string text = source_line(site);
    std::set<std::string> names;
    each_name(text, [&](const std::string &name, size_t end) {
        size_t at = end;
        while (at < text.size() && text[at] == '[') at = end_of_item(text, at + 1) + 1;
        if (at > end && after_assignment(text, at) != NOWHERE) names.insert(name);
    });
    return names;
}

bool is_only_shuffled(const Site &site, const std::string &variable) {
    std::string text = source_line(site);
    size_t open = text.find('(', std::min(text.find("shfl"), text.size())), close = open;
    if (open == NOWHERE) return false;
    while ((close = end_of_item(text, close + 1)) < text.size() && text[close] == ',') continue;
    bool is_read_outside = false;
    each_name(text, [&](const std::string &name, size_t end) {
        size_t at = end;
        while (at < text.size() && text[at] == '[') at = end_of_item(text, at + 1) + 1;
        is_read_outside |= name == variable && (end < open || end > close) &&
                           text[std::min(at, text.size())] != ';' &&
                           after_assignment(text, at) == NOWHERE;
    });
    return !is_read_outside;
}

bool is_array_parameter(const Site &site, const std::string &name) {
    for (int line = site.line; line > 0; line--) {
        std::string text = source_line(site.file, line);
        size_t at = text.find(" " + name + "[");
        if (at == NOWHERE || at == 0 || !is_in_name(text[at - 1])) continue;
        size_t end = end_of_item(text, at);
        while (end < text.size() && text[end] == ',') end = end_of_item(text, end + 1);
        return end < text.size() && text[end] == ')';
    }
    return false;
}

bool is_declared_as_pointer(const Site &site, const std::string &name) {
    for (int line = site.line; line > 0; line--) {
        std::string text = without_spaces(source_line(site.file, line));
        for (const std::string &shape : {"*" + name, name + "[]"})
            for (const char *end : {",", ")", "="})
                if (text.find(shape + end) != NOWHERE) return !is_declared_as_array(site, name);
    }
    return false;
}

bool is_declared_as_array(const Site &site, const std::string &name) {
    for (int line = site.line; line > 0; line--) {
        std::string text = source_line(site.file, line);
        for (size_t at = 0; (at = text.find(name + "[", at + 1)) != NOWHERE;) {
            size_t before = text.find_last_not_of(" *", at - 1);
            if (is_in_name(text[at - 1]) || before == NOWHERE) continue;
            if (text[before] == ',' ? text.find_first_of("(=") > at
                                    : text[at - 1] == ' ' && text[before + 1] != '*' &&
                                          is_in_name(text[before]) && text.find('=') > at)
                return true;
        }
    }
    return false;
}

} // namespace cuemu

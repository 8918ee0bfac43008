#include "page.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "../check/files.h"
#include "outfile.h"
#include "report/style.h"
#include "text_file.h"

static const char more_style[] =
    "a{color:#1a56b0}li{overflow-wrap:anywhere}pre{font-size:.85em}"
    ".runs td:first-child{white-space:normal}.runs td{overflow-wrap:anywhere}"
    ".runs .word{white-space:nowrap}.runs .sum{font-weight:700}"
    ".passed,.graded{color:#11703a}.failed{color:#b3261e;font-weight:700}"
    ".missing,.skipped,.excused{color:#566073}.ungraded{color:#9a5b00;font-weight:700}"
    ".score{font-size:1.3em;margin:.2em 0}"
    ".bar{display:flex;gap:2px;height:14px;margin:.6em 0}.bar span{background:currentColor}"
    ".bar .missing,.bar .excused{color:#b4bcc9}"
    ".meter{width:7em;height:.6em;margin-top:.5em;background:#e3e7ed}"
    ".meter div{height:100%;background:#c77700}"
    ".box{border-left:4px solid #1a56b0;background:#eef3fb;padding:.5em .9em;margin:1em 0;"
    "overflow-wrap:anywhere}"
    ".source{font:12.5px/1.45 ui-monospace,'DejaVu Sans "
    "Mono',monospace;width:100%;background:#f7f8fa}"
    ".source td{padding:0 .5em;white-space:pre-wrap;overflow-wrap:anywhere;tab-size:4}"
    ".source "
    "td:first-child{width:1%;text-align:right;color:#7b8496;white-space:nowrap;user-select:none}"
    ".source .fault{background:#fde3e1}.source .warning{background:#fdf1cf}"
    ".source .said td+td{font:14px/1.4 system-ui,sans-serif;padding:.3em .7em;background:#fff;"
    "border-left:4px solid #b3261e}.source .said.warning td+td{border-color:#c77700}"
    ".pair{display:grid;grid-template-columns:1fr 1fr;gap:1.5em}body:has(.pair){max-width:110em}"
    ".pair .common{color:#8a92a3}.run0{background:#ffe2b8}.run1{background:#cfe5ff}"
    ".run2{background:#d3f2d3}.run3{background:#efd9fa}"
    ".quiet a{color:inherit;text-decoration:none}.quiet "
    "a:hover{text-decoration:underline}.dropped{text-decoration:line-through;color:#566073}";

void put_markup(FILE *out, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (const char *hole; (hole = strstr(markup, "%s")); markup = hole + 2) {
        fwrite(markup, 1, (size_t)(hole - markup), out);
        put_html(out, va_arg(texts, const char *));
    }
    fputs(markup, out);
    va_end(texts);
}

FILE *open_page(const char *path, const char *title) {
    FILE *out = outfile_open(path);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
            "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
            "'unsafe-inline'\">"
            "<style>%s%s</style>",
            page_style, more_style);
    put_markup(out, "<title>%s</title></head><body>\n<h1>%s</h1>\n", title, title);
    return out;
}

void close_page(FILE *out) {
    fputs("</body></html>\n", out);
    outfile_close(out);
}

void put_fact(FILE *out, const char *label, const char *text) {
    put_markup(out, "<tr><th>%s</th><td>%s</td></tr>\n", label, text);
}

void put_student(FILE *out, const char *way, const student *who) {
    put_markup(out, "<a href=\"%sfeedback/%s.html\">%s</a>", way, who->handle,
               who->field[FIELD_NAME]);
}

word_list source_lines(const char *path) {
    const char *text = read_source(path);
    word_list lines = {0};
    if (text && mbstowcs(NULL, text, 0) == SIZE_MAX) {
        const char *converted =
            to_utf8(text, strlen(text), guess_encoding(text, strlen(text), "WINDOWS-1252"));
        if (converted) text = converted;
    }
    if (text && strncmp(text, "\uFEFF", 3) == 0) text += 3;
    for (char *rest = text ? textf("%s", printable(text)) : NULL; rest && *rest;)
        words_add(&lines, strsep(&rest, "\n"));
    arena_keep(lines.words);
    return lines;
}

void put_source_line(FILE *out, const char *anchor, size_t number, const char *text,
                     const char *class) {
    if (*class)
        put_markup(out, "<tr class=\"%s\" id=\"%s-%s\">", class, anchor,
                   format_short("%zu", number).text);
    else fputs("<tr>", out);
    fprintf(out, "<td>%zu</td>", number);
    put_markup(out, "<td>%s</td></tr>\n", text);
}

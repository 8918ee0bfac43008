#include "style.h"

const char page_style[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#1c2330;background:#fff;max-width:60em;"
    "margin:2em auto;padding:0 1em}h1{font-size:1.6em;margin-bottom:.3em}"
    "h2{font-size:1.2em;margin-top:1.6em;border-bottom:1px solid #ccd2db}"
    "h3{font-size:1em;margin:1em 0 .2em}.wide{overflow-x:auto}table{border-collapse:collapse}"
    "th,td{padding:.15em 1.2em .15em 0;text-align:left;vertical-align:top}"
    ".facts th{font-weight:400;color:#566073;min-width:11em}"
    ".facts td{white-space:pre-wrap;overflow-wrap:anywhere}"
    ".runs{margin-top:1em}.runs tr{border-bottom:1px solid #e3e7ed}.runs th,.runs "
    "td:first-child{white-space:nowrap}"
    ".runs .n{text-align:right;font-variant-numeric:tabular-nums;white-space:nowrap}"
    ".good{color:#11703a}.bad{color:#b3261e;font-weight:700}.note,figcaption{color:#566073}"
    "pre{background:#f3f5f8;padding:.6em .8em;white-space:pre-wrap;overflow-wrap:anywhere}"
    ".drawing{white-space:pre;line-height:1.15;margin:0;max-width:46em;overflow-x:auto}"
    ".notes{white-space:pre;overflow-x:auto;font-size:.8em}"
    "figure{margin:1.2em 0;break-inside:avoid}svg,img{max-width:100%;height:auto}"
    "img{border:1px solid #ccd2db}";

#pragma once

/* The CSS of every page that the suite writes. */
extern const char page_style[];

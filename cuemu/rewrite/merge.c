/* The host's text is copied, and each declaration is paired with its twin in the device's:
 *
 * - Kernels, __device__ functions and the device's variables are taken from the device's text.
 * - A __host__ __device__ function that differs gets both bodies, and chooses when it runs.
 * - A constant or a type that differs is declared twice. Device code gets its own, by a new name.
 * - What only one text has is kept. */
#include "merge.h"

#include <stdlib.h>

#include "host.h"
#include "names.h"
#include "outline.h"

#define ON_DEVICE_SUFFIX "_on_device"

enum { RENAMED = 1 };

typedef struct {
    rewriter host, device;
    name_table renamed;
} merging;

typedef struct {
    outline_item item;
    size_t twin; /* its place in the other text's list, or NONE */
} member;

typedef struct {
    member *members;
    size_t count;
} scope;

static scope read_scope(const rewriter *r, size_t at) {
    scope all = {0};
    outline_item item;
    for (size_t i = at; read_item(r, i, &item); i = item.end) all.count++;
    all.members = host_alloc(all.count + 1, sizeof *all.members);
    for (member *next = all.members; read_item(r, at, &item); at = item.end)
        *next++ = (member){item, NONE};
    return all;
}

static bool is_renamed(const merging *m, const token *word) {
    return word->is_name && meanings_of(&m->renamed, word->text, word->length);
}

/* A macro may stand for __host__ __device__ in one pass, and for less in the other. */
static size_t skip_markers(const rewriter *r, size_t i, size_t end) {
    while (i < end && is_any(r, i, "__cuemu_host__ __cuemu_device__ inline")) i++;
    return i;
}

static bool is_same_text(const merging *m, size_t h, size_t h_end, size_t d, size_t d_end) {
    for (;; h++, d++) {
        h = skip_markers(&m->host, h, h_end), d = skip_markers(&m->device, d, d_end);
        if (h >= h_end || d >= d_end) return h >= h_end && d >= d_end;
        if (!is_same_word(&m->host.tokens[h], &m->device.tokens[d])) return false;
    }
}

static bool uses_a_new_name(const merging *m, size_t first, size_t end) {
    for (size_t i = first; i < end && m->renamed.tree; i++)
        if (!m->device.tokens[i].is_system && is_renamed(m, &m->device.tokens[i])) return true;
    return false;
}

static bool differs(const merging *m, const outline_item *h, const outline_item *d) {
    return !is_same_text(m, h->first, h->end, d->first, d->end) ||
           uses_a_new_name(m, d->first, d->end);
}

static bool are_twins(const merging *m, const outline_item *h, const outline_item *d) {
    const token *a = &m->host.tokens[h->head_end - 1], *b = &m->device.tokens[d->head_end - 1];
    return h->kind == d->kind && (h->body == NONE) == (d->body == NONE) &&
           (!a->is_system || a->line == b->line) &&
           is_same_text(m, h->first, h->head_end, d->first, d->head_end);
}

/* The two lists are nearly alike, so each search starts where the last one ended. */
static void pair_up(const merging *m, scope *host, scope *device) {
    for (size_t d = 0, start = 0; d < device->count; d++) {
        for (size_t step = 0; step < host->count; step++) {
            size_t h = (start + step) % host->count;
            if (host->members[h].twin != NONE ||
                !are_twins(m, &host->members[h].item, &device->members[d].item))
                continue;
            host->members[h].twin = d, device->members[d].twin = h;
            start = h + 1;
            break;
        }
    }
}

static void put_device_text(merging *m, size_t first, size_t end) {
    const token *tokens = m->device.tokens;
    FILE *out = m->host.out;
    for (size_t i = first; i < end; i++) {
        const token *word = &tokens[i];
        if (i == first || word->line != word[-1].line || word->file != word[-1].file)
            put_line_marker(out, word);
        else if (word[-1].text + word[-1].length != word->text) fputc(' ', out);
        fwrite(word->text, 1, word->length, out);
        if (!word->is_system && is_renamed(m, word)) fputs(ON_DEVICE_SUFFIX, out);
    }
    if (m->host.next) put_line_marker(out, &m->host.tokens[m->host.next - 1]);
}

static void put_both_bodies(merging *m, size_t h_brace, size_t d_brace) {
    size_t h_last = partner(&m->host, h_brace), d_last = partner(&m->device, d_brace);
    if (h_last == NONE || d_last == NONE) return;
    keep_until(&m->host, h_brace);
    fputs(" { if (::cuemu::is_on_device()) " DEVICE_BRANCH, m->host.out);
    put_device_text(m, d_brace, d_last + 1);
    fputs(" else " HOST_BRANCH, m->host.out);
    keep_until(&m->host, h_last + 1);
    fputs(" }", m->host.out);
}

/* The body of the next lambda marked __device__, or NONE. */
static size_t next_device_lambda(const rewriter *r, size_t i, size_t end) {
    for (; i < end; i++)
        if (is(r, i, "__cuemu_device__") && is_any(r, i - 1, "] __cuemu_host__"))
            return lambda_body(r, i);
    return NONE;
}

static void merge_host_function(merging *m, const outline_item *h, const outline_item *d) {
    for (size_t a = h->body, b = d->body; (a = next_device_lambda(&m->host, a, h->end)) != NONE &&
                                          (b = next_device_lambda(&m->device, b, d->end)) != NONE;
         a = partner(&m->host, a), b = partner(&m->device, b))
        put_both_bodies(m, a, b);
}

/* A class must keep its fields, and its functions may be called by the compiler itself. */
static bool can_be_renamed(const merging *m, const outline_item *d, bool is_class) {
    return d->name != NONE && !is(&m->device, d->name, "operator") &&
           !is(&m->device, d->first, "static_assert") &&
           (!is_class || d->says & SAYS_TYPE || mentions(&m->device, d->first, d->name, "static"));
}

static void add_under_new_name(merging *m, const outline_item *d) {
    const token *name = &m->device.tokens[d->name];
    add_name(&m->renamed, name->text, name->length, RENAMED);
    put_device_text(m, d->first, d->end);
}

static void merge_scopes(merging *m, size_t h_first, size_t d_first, bool is_class, int depth);

static void merge_twins(merging *m, const outline_item *h, const outline_item *d, bool is_class,
                        int depth) {
    if (!differs(m, h, d) && h->says == d->says) return;
    unsigned says = h->says | d->says;
    bool is_constant =
        says & (SAYS_CONSTEXPR | SAYS_TYPE) || (h->kind == OTHER && says & SAYS_CONST);
    if (is_scope(h)) {
        if (depth < DEEPEST_SCOPE)
            merge_scopes(m, h->body + 1, d->body + 1, h->kind == CLASS, depth + 1);
    } else if (is_device_only(h->says) || (h->kind == OTHER && says & SAYS_DEVICE)) {
        cut(&m->host, h->first, h->end);
        put_device_text(m, d->first, d->end);
    } else if (is_constant && can_be_renamed(m, d, is_class) && differs(m, h, d)) {
        keep_until(&m->host, h->end);
        add_under_new_name(m, d);
    } else if (h->kind == FUNCTION && says & SAYS_DEVICE) {
        keep_until(&m->host, h->first);
        fputs(" __cuemu_host__ __cuemu_device__ ", m->host.out);
        if (h->body != NONE && differs(m, h, d)) put_both_bodies(m, h->body, d->body);
    } else if (h->kind == FUNCTION && h->body != NONE) {
        merge_host_function(m, h, d);
    }
}

/* What the other text declares by this name without a twin, or NULL. */
static const outline_item *rival_of(const rewriter *r, const outline_item *item,
                                    const rewriter *other, const scope *others) {
    for (size_t i = 0; i < others->count && item->name != NONE; i++) {
        const member *rival = &others->members[i];
        if (rival->twin == NONE && rival->item.name != NONE &&
            is_same_word(&r->tokens[item->name], &other->tokens[rival->item.name]))
            return &rival->item;
    }
    return NULL;
}

/* Puts the device's declarations that have no twin, from number `d` to the next that has one. */
static void add_unpaired(merging *m, const scope *host, const scope *device, size_t d,
                         bool is_class) {
    for (; d < device->count && device->members[d].twin == NONE; d++) {
        const outline_item *item = &device->members[d].item,
                           *rival = rival_of(&m->device, item, &m->host, host);
        if (!rival || is_device_only(rival->says) || item->kind == NAMESPACE)
            put_device_text(m, item->first, item->end);
        else if (can_be_renamed(m, item, is_class)) add_under_new_name(m, item);
    }
}

static void merge_scopes(merging *m, size_t h_first, size_t d_first, bool is_class, int depth) {
    scope host = read_scope(&m->host, h_first), device = read_scope(&m->device, d_first);
    pair_up(m, &host, &device);
    keep_until(&m->host, h_first);
    add_unpaired(m, &host, &device, 0, is_class);
    for (member *h = host.members; h < host.members + host.count; h++) {
        const outline_item *item = &h->item;
        if (h->twin != NONE) {
            merge_twins(m, item, &device.members[h->twin].item, is_class, depth);
            keep_until(&m->host, item->end);
            add_unpaired(m, &host, &device, h->twin + 1, is_class);
        } else if (is_device_only(item->says) &&
                   (rival_of(&m->host, item, &m->device, &device) ||
                    (item->kind == FUNCTION && !(item->says & SAYS_KERNEL)))) {
            cut(&m->host, item->first, item->end);
        }
    }
    free(host.members);
    free(device.members);
}

void merge_passes(const char *host, const char *device, FILE *out) {
    token_list h = tokenize(host), d = tokenize(device);
    merging m = {{.tokens = h.items, .count = h.count, .out = out, .written = host},
                 {.tokens = d.items, .count = d.count},
                 {0}};
    merge_scopes(&m, 0, 0, false, 0);
    fputs(m.host.written, out);
    free_names(&m.renamed);
    free(h.items);
    free(d.items);
}

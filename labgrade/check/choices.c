#include "choices.h"

#include <regex.h>
#include <string.h>
#include <strings.h>

#include "../plan.h"
#include "files.h"
#include "source_text.h"

enum { MOST_CANDIDATES = 10, RESULT_HEAD_BYTES = 1024 };
static const double DOUBT_OF_A_CHOICE = 0.3, DOUBT_OF_A_REFUSAL = 0.8;

/* The words of the sources' comments, of choices.txt, and of a result file's head. */
static word_list read_words(handed_files handed) {
    word_list words = {0};
    for (const handed_file *file = handed.files; file < handed.files + handed.count; file++) {
        const char *text = read_source(file->path);
        if (!text) continue;
        if (!is_companion(file->name)) text = textf("%.*s", RESULT_HEAD_BYTES, text);
        else if (strcasecmp(base_name(file->name), "choices.txt") != 0) text = only_comments(text);
        for (const char *const *word = parts_of(text, " \t\r\n\"'`();:"); *word; word++) {
            size_t length = strlen(*word), name = strcspn(*word, "=");
            while (length && strchr(".,", (*word)[length - 1])) length--;
            bool is_joined = strncmp(*word, "--", 2) == 0 && name < length;
            if (is_joined) words_add(&words, trimmed(*word, name));
            words_add(&words, is_joined ? trimmed(*word + name + 1, length - name - 1)
                                        : trimmed(*word, length));
        }
    }
    arena_keep(words.words);
    return words;
}

static bool is_value_of(const open_choice *choice, const char *word) {
    regex_t form;
    if (regcomp(&form, textf("^(%s)$", choice->pattern), REG_EXTENDED | REG_NOSUB) != 0)
        die(EXIT_CANNOT, "out of memory.");
    bool fits = regexec(&form, word, 0, NULL, 0) == 0;
    regfree(&form);
    return fits;
}

static const char *joined(const char *first, const char *second) {
    return textf("%s%s%s", first, *first && *second ? " " : "", second);
}

static void add_once(word_list *list, const char *flags) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->words[i], flags) == 0) return;
    if (list->count < MOST_CANDIDATES) words_add(list, flags);
}

/* Sorts the words into the choices that are declared with their flag, and bare values. */
static void find_choices(const open_choice *choice, word_list words, word_list *declared,
                         word_list *bare, outcome *result) {
    for (size_t i = 0; i < words.count; i++) {
        const char *flags = textf("%s %s", choice->flag, words.words[i]);
        bool has_flag = i > 0 && strcmp(words.words[i - 1], choice->flag) == 0;
        if (strpbrk(words.words[i], "0123456789") && has_flag &&
            !is_value_of(choice, words.words[i]))
            add_flag(result, DOUBT_OF_A_REFUSAL,
                     textf("Its choice '%s' is not open in this variant.", printable(flags)));
        else if (is_value_of(choice, words.words[i])) add_once(has_flag ? declared : bare, flags);
    }
}

/* All that the student declared and the lab accepts, as one string. */
static const char *accepted(const lab_task *task, const char *scratch, const char *own_flags,
                            word_list declared, outcome *result) {
    const char *all = "";
    for (size_t i = 0; i < declared.count; i++) {
        const char *more = joined(all, declared.words[i]),
                   *refusal = refusal_of_flags(task, scratch, joined(own_flags, more));
        if (!refusal) all = more;
        else
            add_flag(result, DOUBT_OF_A_REFUSAL,
                     textf("Its choice '%s' was refused: %s", declared.words[i], refusal));
    }
    return all;
}

const char *settle_choices(const lab_task *task, const check_setup *setup, handed_files handed,
                           choice_test is_right, void *context, outcome *result) {
    const char *own_flags = result->is_source ? task->source_flags : task->result_flags;
    const open_choice *choices = plan_for(task->lab, task->variant).choices;
    if (!choices->flag) return own_flags;
    word_list words = read_words(handed), declared = {0}, bare = {0}, candidates = {0};
    /* What the instructor has set is not open. */
    for (const open_choice *choice = choices; choice->flag; choice++)
        if (!strstr(own_flags, choice->flag)) find_choices(choice, words, &declared, &bare, result);
    const char *chosen = accepted(task, setup->scratch, own_flags, declared, result);
    add_once(&candidates, chosen);
    add_once(&candidates, "");
    for (size_t i = 0; i < bare.count; i++) add_once(&candidates, joined(bare.words[i], chosen));
    for (size_t i = 0; candidates.count > 1 && i < candidates.count; i++) {
        const char *flags = joined(own_flags, candidates.words[i]);
        if (refusal_of_flags(task, setup->scratch, flags) || !is_right(flags, context)) continue;
        chosen = candidates.words[i];
        break;
    }
    arena_keep(declared.words), arena_keep(bare.words), arena_keep(candidates.words);
    if (*chosen)
        add_flag(result, DOUBT_OF_A_CHOICE, textf("It is judged by its own choice: %s", chosen));
    return joined(own_flags, chosen);
}

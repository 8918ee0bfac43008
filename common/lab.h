/* The frame of every lab: common flags, the back end, files, and reporting.
 *
 *     lab_session *lab = lab_open(&info, argc, argv);
 *     ...read the lab's own flags...
 *     lab_start(lab);
 *     for each variant: record = lab_new_record(lab, variant); ...; lab_report(lab, record);
 *     return lab_finish(lab);
 */
#pragma once

#include "card.h"
#include "device.h"
#include "diagnose.h"
#include "flags.h"
#include "record.h"
#include "version.h"

enum { LAB_MOST_RUNGS = 64, LAB_FLAG_TABLES = 2 };

/* A ladder is a table of these that ends with a zeroed row. */
typedef struct {
    const char *name, *idea;
    const void *code;   /* the lab's own type */
    double emulator_ns; /* for one unit of the lab's work on one core, to warn of long runs */
    bool on_request;    /* not part of --kernel all */
} lab_rung;

typedef struct {
    const char *name, *title;
    const char *examples;                    /* the end of --help */
    const flag_spec *flags[LAB_FLAG_TABLES]; /* beyond those of every lab */
    const lab_rung *ladder;
    int variants; /* numbered from 1; 0 if the lab has none */
    void (*list_variants)(FILE *out);
    bool has_variant_zero;      /* which is then the default */
    bool draws_result;          /* --output may be a .png */
    const char *own_formats[2]; /* further extensions of --output, which the lab writes itself */
    bool needs_every_block; /* its host code steers by the results, so --estimate cannot sample */
} lab_info;

typedef struct {
    const lab_info *info;
    const char *sibling; /* the emulator build is libexec/SIBLING.emu */
    char **argv;
    lab_flags flags;
    uint64_t seed;
    int first_variant, last_variant;
    int repeat;           /* 0 leaves it to the ladder runner */
    uint64_t rungs;       /* bit i is set if rung i was asked for */
    uint64_t named_rungs; /* those of them that --kernel spelled out */
    bool verifying;       /* --verify: no kernel runs, and there is no device */
    bool json, brief, no_header, sweeping, sanitize, profile;
    const char *verify_path, *report_path, *inputs_folder; /* NULL unless their flag was given */
    int device_index;
    bool emulated;
    diagnosis no_gpu; /* why `auto` chose the emulator; otherwise empty */
    device_probe probe;
    device_facts device;
    lab_record *records;
    bool warned_of_time;
    int status;
    bool estimating; /* --estimate: the device's times are a model's, of `card` */
    bool sampling;   /* and only some blocks run, so the results mean nothing */
    card_description card;
} lab_session;

/* Answers --help, --version and --list by itself, and dies on a bad flag. */
lab_session *lab_open(const lab_info *info, int argc, char **argv);

/* Chooses the back end. That may start the program again, so read no file before this. */
void lab_start(lab_session *lab);

/* Starts libexec/LAB.window in place of this program. `package` is what building it needs. */
__attribute__((noreturn)) void lab_become_window(const lab_session *lab, const char *package);

/* Whether this is libexec/LAB.check. lab_start then starts the checker. */
bool lab_has_checker(void);
void lab_start_checker(const lab_session *lab);

/* What the checker has found since it was last asked belongs to this run, and a fault fails it.
 * The second is for kernels outside any run. Without the checker they do nothing. */
void lab_take_findings(lab_run *run);
void lab_take_other_findings(lab_record *record);

/* False, with the bytes needed and the bytes free, unless both amounts fit. */
bool lab_has_room(const lab_session *lab, double host_bytes, double device_bytes, const char *what,
                  lab_error *error);

/* Dies with that message instead. */
void lab_require_room(const lab_session *lab, double host_bytes, double device_bytes,
                      const char *what);

lab_record *lab_new_record(const lab_session *lab, int variant);

/* The run that holds the verdict on the file of --verify. */
lab_run *lab_add_verify_run(const lab_session *lab, lab_record *record);

/* Prints the record and takes it over. */
void lab_report(lab_session *lab, lab_record *record);

/* Writes the page, puts every file in its place, and returns the exit code. */
int lab_finish(lab_session *lab);

/* `name` with the number in place of {variant}. The caller frees it. */
char *lab_path_for(const char *name, int variant);

/* Reads the file that `flag` names, or dies. */
lab_array lab_read_input(const lab_session *lab, const char *flag, int variant, array_type type,
                         array_want want);

/* --input, in double, as any number of rows of `cols` values. The caller still checks the shape. */
lab_array lab_read_rows(const lab_session *lab, size_t cols);

/* The row or column of --input, noted in the record, or NULL without that flag. Sets *count, which
 * --size may not contradict. The caller frees the values. */
float *lab_read_vector(const lab_session *lab, int variant, size_t *count, lab_record *record);

/* Reads the file of --verify in double. NaN is let in, to be found wrong. */
lab_array lab_read_answer(const lab_session *lab, int variant, array_want want);

/* The same, for a result of known shape; `rows` may be 0 for any. The record's `wrong_shape` says
 * whether the file has another. */
lab_array lab_read_shaped_answer(const lab_session *lab, lab_record *record, array_shape shape);

/* In the format of the extension. The file is in its place after outfile_commit. */
void lab_write_array(const char *path, const char *name, const lab_array *array);

/* Writes a file that is not an array, in the format that the extension of `path` names. */
typedef void lab_writer(FILE *out, const char *path, void *context);

/* Writes each --output, unless a result is wrong. */
void lab_save_outputs(const lab_session *lab, const lab_record *record, const lab_array *result,
                      lab_writer *write, void *context);

/* Whether there is a --report, or an --output that is a picture. */
bool lab_wants_picture(const lab_session *lab);

/* Each does nothing without its flag: --save-input, and --output or --report. */
void lab_save_input(const lab_session *lab, int variant, const char *name, const lab_array *input);
void lab_save_result(const lab_session *lab, lab_record *record, const char *name,
                     const lab_array *result);

/* A folder for a run's own files, which an interruption does not leave behind. */
#pragma once

/* A new folder inside `parent`, or inside TMPDIR if that is NULL. It is removed when this process
 * exits or is interrupted. A process has one at most. */
const char *make_scratch(const char *parent);

/* SIGINT, SIGTERM and SIGHUP set a flag once there is a scratch folder. This acts on it. */
void stop_if_interrupted(void);

/* Another such folder, which is this process's alone and in which no solution ever runs. */
const char *private_folder(void);

/* The labs run as programs, so each rung is checked and timed exactly as a student sees it. make
 * bench runs this from the top folder. */
#include "bench.h"

static std::string record_of(const char *command) {
    std::string line = std::string("bin/") + command + " --backend gpu --json", record;
    FILE *lab = popen(line.c_str(), "r");
    if (!lab) die(EXIT_CANNOT, "cannot run %s.", line.c_str());
    for (int c = fgetc(lab); c != EOF; c = fgetc(lab)) record += (char)c;
    if (pclose(lab) != 0) die(EXIT_WRONG, "%s failed, so it has no times.", line.c_str());
    return record;
}

/* Two fields are looked up without Jansson, which a cluster's GPU node seldom has. A run that was
 * not skipped has a time before its closing brace. */
std::vector<RungTime> time_rungs(const char *command) {
    const std::string record = record_of(command);
    const std::string opening = "{\"kernel\": \"", time = "\"kernel_ms\": ";
    std::vector<RungTime> rungs;
    for (size_t at = record.find(opening); at != std::string::npos; at = record.find(opening, at)) {
        at += opening.size();
        std::string run = record.substr(at, record.find('}', at) - at);
        if (size_t ms = run.find(time); ms != std::string::npos)
            rungs.push_back({run.substr(0, run.find('"')), atof(&run[ms + time.size()])});
    }
    if (rungs.empty()) die(EXIT_WRONG, "%s timed no rung.", command);
    return rungs;
}

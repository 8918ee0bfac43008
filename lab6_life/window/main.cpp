/* lab6_life --window. It is a program of its own, so that the lab starts without Qt. */
#include <QApplication>
#include <clocale>

#include "editor.h"

extern "C" {
#include "../driver/options.h"
#include "ladder.h"
}

/* Without a display Qt warns of the cause, and then aborts. */
static void on_qt_message(QtMsgType type, const QMessageLogContext & /*context*/,
                          const QString &message) {
    static QString first_warning;
    if (first_warning.isEmpty() && !message.contains("XDG_RUNTIME_DIR"))
        first_warning = message.simplified();
    if (type != QtFatalMsg) return;
    notice("cannot open a window: %s", qPrintable(first_warning));
    _Exit(EXIT_CANNOT);
}

static const lab_rung &last_rung_asked(const lab_session *lab) {
    const lab_rung *last = life_ladder;
    for (const lab_rung *rung = life_ladder; rung->name; rung++)
        if (ladder_includes(lab, rung)) last = rung;
    return *last;
}

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&life_info, argc, argv);
    lab->sibling = "lab6_life.window";
    lab_start(lab);
    life_options options = read_options(lab);
    life_choices choices = choices_for(&options, lab->first_variant);
    qInstallMessageHandler(on_qt_message);
    int only_the_name = 1;
    QApplication application(only_the_name, argv);
    setlocale(LC_NUMERIC, "C"); /* Qt has just taken the user's, and 0.5 must stay 0.5 */

    lab_error error = {};
    {
        Editor editor(*lab, last_rung_asked(lab));
        if (editor.begin(choices, options.names_generations ? choices.generations : -1, &error)) {
            editor.show();
            QApplication::exec();
            error.status = EXIT_AGREES;
        }
    }
    if (error.status) die_of(&error);
    free_choices(&choices);
    free_options(&options);
    return lab_finish(lab);
}

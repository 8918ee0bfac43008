/* The editor's opening and saving, and its question before drawing is lost. */
#include <QFileDialog>
#include <QMessageBox>
#include <QSaveFile>
#include <QScopedValueRollback>
#include <utility>

#include "editor.h"

constexpr int SOLID_VARIANT = 17;

bool Editor::may_discard() {
    if (!unsaved) return true;
    QScopedValueRollback<bool> in_dialog(asking, true);
    auto answer = QMessageBox::warning(
        this, "Unsaved drawing", "What you drew is not saved. Save it first?",
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

static bool has_size(const lab_array &array, life_size size) {
    return array.cols == (size_t)size.width && array_count(&array) == count_cells(size);
}

/* An array has no rule, so it plays by the one on show. A pattern brings its own, but stays in a
 * variant that is more than its rule, if the rules agree. */
static bool keeps_the_rule(const life_pattern &file, const life_rule &rule, life_size size) {
    const lab_array &array = file.array;
    if (array.data)
        return rule.shape.solid
                   ? array.layers || has_size(array, size) || array.rows == array.cols * array.cols
                   : !array.layers;
    if (file.params || rule.family == PLAIN) return false;
    if (!file.rule) return true;
    life_rule of_file = {};
    lab_error error;
    if (!rule_parse(file.rule, &of_file, &error)) return false;
    char *theirs = rule_text(&of_file), *ours = rule_text(&rule);
    bool same = strcmp(theirs, ours) == 0;
    free(theirs);
    free(ours);
    return same;
}

void Editor::open() {
    if (!may_discard()) return;
    QString chosen = QFileDialog::getOpenFileName(
        this, "Open a pattern", file,
        "Patterns and fields (*.rle *.cells *.lif *.life *.npy *.txt *.csv);;All files (*)");
    if (chosen.isEmpty()) return;
    QByteArray path = QFile::encodeName(chosen);
    life_problem now = *frame.problem;
    std::unique_ptr<char, decltype(&free)> rule(rule_text(&now.rule), free),
        settings(params_text(&now.rule, now.variant), free);
    life_choices choices = current_choices();
    choices.input = path.constData();
    life_size size = std::exchange(choices.size, {});
    bool opened = attempt([&](Document &d, lab_error *error) {
        life_pattern pattern;
        if (!pattern_read(choices.input, false, choices.size, &pattern, error)) return false;
        if (keeps_the_rule(pattern, now.rule, size)) {
            bool has_grid = pattern.rule && strchr(pattern.rule, ':');
            choices.rule = has_grid ? pattern.rule : rule.get();
            choices.params = settings.get();
            if (has_grid) choices.torus = NOT_CHOSEN;
            if (!pattern.array.layers && has_size(pattern.array, size)) choices.size = size;
        } else {
            choices.variant = pattern.array.layers ? SOLID_VARIANT : NOT_CHOSEN;
            choices.torus = NOT_CHOSEN;
        }
        bool ok = d.start(choices, error);
        pattern_free(&pattern);
        return ok;
    });
    if (!opened) return;
    file = chosen;
    unsaved = false;
    canvas->fit();
}

static bool write_whole(const QString &name, const std::vector<char> &bytes, lab_error *error) {
    QSaveFile out(name);
    auto size = (qint64)bytes.size();
    return (out.open(QIODevice::WriteOnly) && out.write(bytes.data(), size) == size &&
            out.commit()) ||
           fail(error, EXIT_CANNOT, "cannot write %s: %s.", qPrintable(name),
                qPrintable(out.errorString()));
}

/* True if the file holds all that was drawn. */
bool Editor::save() {
    bool solid = frame.problem->rule.shape.solid;
    QFileDialog dialog(this, "Save the field", QFileInfo(file).path());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    QStringList filters = {"NumPy (*.npy)", "Text (*.txt)", "Picture (*.png)"};
    if (!solid) filters = QStringList{"RLE (*.rle)", "Plaintext (*.cells)"} + filters;
    dialog.setNameFilters(filters);
    auto take_suffix = [&](const QString &filter) {
        dialog.setDefaultSuffix(filter.section('.', 1).chopped(1));
    };
    take_suffix(filters[0]);
    connect(&dialog, &QFileDialog::filterSelected, take_suffix);
    if (dialog.exec() != QDialog::Accepted) return false;

    QString name = dialog.selectedFiles().at(0);
    QByteArray path = QFile::encodeName(name);
    bool is_rle = has_extension(path, ".rle"), is_picture = has_extension(path, ".png");
    bool saved = attempt([&](Document &d, lab_error *error) {
        if (!is_rle && !is_picture && !has_extension(path, ".cells") && !array_can_write(path))
            return fail(error, EXIT_BAD_INPUT,
                        "the name must end in .rle, .cells, .npy, .txt or .png.");
        std::vector<char> bytes;
        return d.encode(path, bytes, error) && write_whole(name, bytes, error);
    });
    if (!saved || is_picture) return false;
    file = name;
    if (has_ground(frame.problem->rule.family) && !is_rle && unsaved) {
        complain("The cells are saved, but the active ground is not. Only .rle holds both.");
        return false;
    }
    unsaved = false;
    worker.send([](Document &) {}); /* for a frame with the new title */
    return true;
}

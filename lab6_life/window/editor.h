/* The main window: it turns the user's actions into orders, and frames into what is shown. */
#pragma once

#include <QLabel>
#include <QMainWindow>

#include "canvas.h"
#include "panel.h"
#include "worker.h"

class Editor : public QMainWindow {
public:
    Editor(const lab_session &lab, const lab_rung &rung);

    /* The command line's problem. */
    bool begin(const life_choices &choices, int64_t limit, lab_error *error);

protected:
    void closeEvent(QCloseEvent *event) override;
    void customEvent(QEvent *event) override;

private:
    using Attempt = std::function<bool(Document &, lab_error *)>;

    /* editor.cpp */
    void add_actions();
    void connect_controls();
    void refresh();
    bool attempt(const Attempt &work);
    void complain(const QString &message);
    life_choices current_choices() const;
    void restart(const life_choices &choices);
    void pick_variant(int variant);
    void change_rule();
    void resize_field();
    void refill();
    void stroke(QPoint from, QPoint to, bool erasing);

    /* files.cpp */
    bool may_discard();
    void open();
    bool save();

    Canvas *canvas = new Canvas;
    Panel *panel = new Panel;
    QLabel *status = new QLabel;
    QAction *run = nullptr;
    Frame frame;
    uint64_t seed = 1;
    bool unsaved = false; /* something was drawn since the last save */
    bool asking = false;  /* a dialog takes the focus, which must not apply a control again */
    QString file;
    Worker worker;
};

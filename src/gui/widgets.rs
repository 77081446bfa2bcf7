//! The few widgets that several views share.

use std::fmt::Display;

use eframe::egui::{
    self, Align, Button, Color32, ComboBox, Event, Id, Key, Layout, Modal, Pos2, Rect, Response, RichText,
    Role, Sense, Slider, SliderClamping, TextEdit, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2,
    vec2,
};

use super::style;
use super::text::visual;
use crate::analysis::plot::Image;
use crate::recognizer::{Sensitivity, label};

pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

pub fn empty_state(ui: &mut Ui, heading: &str, advice: &str) {
    ui.add_space((ui.available_height() * 0.3 - 20.0).max(0.0));
    ui.vertical_centered(|ui| {
        ui.heading(heading);
        ui.weak(visual(advice));
    });
}

/// The one button that a view wants pressed.
pub fn primary(text: &str, fill: Color32) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE)).fill(fill)
}

/// A button that a screen reader calls `name`. A double click or a held key counts once, since the
/// rest of it would hit whatever took the button's place.
pub fn press(ui: &mut Ui, text: &str, name: impl Display) -> bool {
    let button = ui.button(text);
    button.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &name));
    let is_repeat = |event: &Event| matches!(event, Event::Key { repeat: true, .. });
    button.clicked()
        && !(button.double_clicked()
            || button.triple_clicked()
            || ui.input(|input| input.events.iter().any(is_repeat)))
}

/// One line: `left`, and then `right`, which is laid out from the right end.
pub fn line<State>(
    ui: &mut Ui,
    state: &mut State,
    left: impl FnOnce(&mut Ui, &mut State),
    right: impl FnOnce(&mut Ui, &mut State),
) {
    ui.horizontal(|ui| {
        left(ui, state);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| right(ui, state));
    });
}

/// A label that takes this width, however long its text is.
pub fn label_of_width(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui_with_layout(
        vec2(width, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_width(width);
            ui.add(egui::Label::new(text).truncate());
        },
    );
}

pub fn field(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text).margin(vec2(8.0, 6.0))
}

pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// A drop-down list with its name before it.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut T,
    options: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> String,
) {
    ui.horizontal(|ui| {
        let heading = ui.weak(name);
        ui.add_space((64.0 - heading.rect.width()).max(0.0));
        let list = ComboBox::from_id_salt(name).width(150.0).height(440.0).selected_text(text(chosen));
        let list = list.show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for option in options {
                let text = text(&option);
                ui.selectable_value(chosen, option, text);
            }
        });
        list.response.labelled_by(heading.id);
    });
}

/// False once it is closed: by Escape, or by `ui.close()`. A stray click beside it loses nothing.
pub fn dialog(ui: &Ui, title: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let modal =
        Modal::new(Id::unique("dialog")).frame(style::card(ui).inner_margin(20)).show(ui.ctx(), |ui| {
            ui.set_width(520.0);
            ui.heading(visual(title));
            contents(ui);
        });
    modal.backdrop_response.clicked() || !modal.should_close()
}

pub fn dialog_is_open(ui: &Ui) -> bool {
    ui.memory(|memory| memory.top_modal_layer().is_some())
}

/// A dialog's last line. Either button closes it.
pub fn confirm(ui: &mut Ui, text: &str, enabled: bool, entered: bool) -> bool {
    ui.add_space(4.0);
    let buttons = ui.horizontal(|ui| {
        let confirmed =
            ui.add_enabled(enabled, primary(text, style::ACCENT)).clicked() || (enabled && entered);
        if ui.button("Cancel").clicked() || confirmed {
            ui.close();
        }
        confirmed
    });
    buttons.inner
}

/// Gives a dialog's first field the focus, so that one can type at once.
pub fn focus_if_free(field: &Response) {
    let focused = field.ctx.memory(|memory| memory.focused()).and_then(|id| field.ctx.read_response(id));
    if focused.is_none_or(|other| other.layer_id != field.layer_id) {
        field.request_focus();
    }
}

/// A dialog that is open while `typed` is Some. Gives the name once it is confirmed.
pub fn ask_name(ui: &Ui, title: &str, verb: &str, typed: &mut Option<String>) -> Option<String> {
    let (text, mut answer) = (typed.as_mut()?, None);
    let open = dialog(ui, title, |ui| {
        let heading = ui.weak("Name");
        let field = ui.add(field(text).desired_width(f32::INFINITY)).labelled_by(heading.id);
        let (entered, name) = (entered(&field), label::checked(text));
        focus_if_free(&field);
        if let Some(fault) = name.as_ref().err().filter(|_| !text.trim().is_empty()) {
            ui.colored_label(ui.visuals().error_fg_color, fault.to_string());
        }
        answer = confirm(ui, verb, name.is_ok(), entered).then(|| name.ok()).flatten();
    });
    typed.take_if(|_| !open);
    answer
}

/// A bar filled to `share`, which a screen reader calls `label`.
pub fn meter(ui: &mut Ui, size: Vec2, share: f32, colour: Color32, label: &str) -> Response {
    let (track, response) = ui.allocate_exact_size(size, Sense::hover());
    let share = share.clamp(0.0, 1.0);
    ui.painter().rect_filled(track, size.y / 2.0, ui.visuals().widgets.inactive.bg_fill);
    ui.painter().rect_filled(track.with_max_x(track.left() + size.x * share), size.y / 2.0, colour);
    response.widget_info(|| WidgetInfo {
        value: Some(share.into()),
        ..WidgetInfo::labeled(Role::ProgressIndicator, true, label)
    });
    response
}

/// Keeps the window drawing while it is on show.
pub fn progress(ui: &mut Ui, (done, total): (usize, usize)) {
    meter(ui, vec2(200.0, 8.0), done as f32 / total.max(1) as f32, style::bright_accent(ui), "Progress");
    ui.ctx().request_repaint_after_secs(0.1);
}

/// Gives the new value once it is settled, so that a drag is saved once.
pub fn sensitivity_slider(ui: &mut Ui, saved: Sensitivity) -> Option<Sensitivity> {
    ui.label(RichText::new("strict").small().weak());
    let id = ui.next_auto_id();
    // The dragged value stays on show until the saved one has caught up.
    let moved: Option<(Sensitivity, f64)> = ui.data(|data| data.get_temp(id));
    let mut value = moved.filter(|(from, _)| *from == saved).map_or(saved.into(), |(_, value)| value);
    let slider = ui.add(
        Slider::new(&mut value, 0.0..=1.0).clamping(SliderClamping::Edits).step_by(0.05).show_value(false),
    );
    slider.widget_info(|| WidgetInfo::slider(ui.is_enabled(), value, "Sensitivity"));
    ui.data_mut(|data| data.insert_temp(id, (saved, value)));
    ui.label(RichText::new("lenient").small().weak());
    let settled = slider.drag_stopped() || (slider.changed() && !slider.dragged());
    settled.then(|| Sensitivity::try_from(value).ok()).flatten()
}

/// A picture that is too large for the graphics card loses rows or columns evenly.
pub fn texture(ctx: &egui::Context, image: &Image, options: TextureOptions) -> TextureHandle {
    let most = ctx.input(|input| input.max_texture_side);
    let [width, height] = [image.width, image.height].map(|side| side.min(most));
    let columns = Vec::from_iter((0..width).map(|x| x * image.width / width));
    let row = |y: usize| &image.rgb[y * image.height / height * image.width..];
    let pixels = (0..height).map(row).flat_map(|row| columns.iter().map(|&x| row[x]));
    let colours = pixels.map(|[red, green, blue]| Color32::from_rgb(red, green, blue)).collect();
    ctx.load_texture("plot", egui::ColorImage::new([width, height], colours), options)
}

use warpword::internal;

fn main() -> std::process::ExitCode {
    #[cfg(feature = "gui")]
    let open_window = Some(internal::gui::run as _);
    #[cfg(not(feature = "gui"))]
    let open_window = None;
    internal::cli::run(open_window)
}

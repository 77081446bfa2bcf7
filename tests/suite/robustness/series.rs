//! Series of numbers, as `align` reads them.

use serde_json::json;

use crate::command_line::Home;

fn aligned(a: &str, b: &str, options: &str) -> serde_json::Value {
    let home = Home::new();
    home.write("a.txt", a);
    home.write("b.txt", b);
    home.ok(&format!("align --json a.txt b.txt {options}")).lines().remove(0)
}

#[test]
fn large_numbers_keep_their_last_digits() {
    let (large_a, large_b) = ("1700000001\n1700000002\n1700000003", "1700000011\n1700000022\n1700000033");
    assert_eq!(aligned(large_a, large_b, "")["distance"], 76.0);
    assert_eq!(aligned("0\n1000000001", "0\n1000000002", "--step symmetric1")["distance"], 1.0);
    let mahalanobis = |a, b| aligned(a, b, "--distance mahalanobis")["distance"].clone();
    assert_eq!(mahalanobis(large_a, large_b), mahalanobis("1\n2\n3", "11\n22\n33"));
}

#[test]
fn one_line_is_a_series_unless_it_is_a_frame_of_the_other() {
    assert_eq!(aligned("0 5 3 9 7 3 4 3 8\n", "0 4 7 4 7 8 9\n", "--step half-weight")["distance"], 6.5);
    assert_eq!(aligned("1 2", "1 2\n1 2", "")["path"], json!([[0, 0], [0, 1]]));
}

#[test]
fn what_was_read_is_told() {
    let read = &aligned("x;y\n1,5;2\n\n2,25;3\n", "1.5 2\n2.25 3", "");
    assert_eq!(read["distance"], 0.0);
    assert_eq!(read["read"][0], json!({"file": "a.txt", "frames": 2, "numbers": 2, "lines_passed_over": 2}));
}

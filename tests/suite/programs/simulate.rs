//! `--simulate` with devices of other families.

use super::Home;

const ADDRESS: &str = "FF:FF:12:34:56:78";

#[test]
fn an_address_that_turns_out_to_be_a_label_leaves_no_clock_in_the_store() {
    let home = Home::new();
    let shown = home.run(&format!(
        "--simulate=gicisky --json show Hi --device {ADDRESS}"
    ));
    assert_eq!(shown.json()["data"]["device"], "NEMR12345678");
    assert!(home.path("state/simulated-gicisky/NEMR12345678").exists());
    assert!(!home.path("state/simulated-gicisky/NRF-345678").exists());
}

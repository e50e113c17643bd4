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

#[test]
fn a_name_and_the_address_that_it_implies_are_one_device() {
    let home = Home::new();
    let by_name = "--simulate=gicisky --json --connect-timeout 3 --mac NEMR12345678";
    home.run(&format!("{by_name} show Hi --name first"));
    let plan = home.run(&format!("{by_name} get-plan --device {ADDRESS}"));
    assert_eq!(plan.json()["data"]["showing"], "first");
}

#[test]
fn every_configured_device_is_simulated_as_its_model() {
    let home = Home::new();
    let devices = [
        ("NRF-0A1B2C", "panel = '296x128'", "296x128"),
        ("NRF_EPD_C1F8", "model = '07'", "800x480"),
        ("NEMR00000001", "model = '004b'", "400x300"),
        ("ODA1B2C3", "model = 'six'", "800x480"),
    ];
    let table = |(name, line, _)| format!("[clocks.{name}]\naddress = '{name}'\n{line}\n");
    home.write("config.toml", devices.map(table).concat());
    for (name, _, panel) in devices {
        let shown = home.run(&format!("--json show Hi --device {name}")).json();
        assert_eq!(shown["data"]["sent"], true, "{shown}");
        let status = home.run(&format!("--json device-status --device {name}"));
        assert_eq!(status.json()["data"]["panel"], panel);
    }
}

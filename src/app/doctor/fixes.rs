//! What to do about each check, on the platform that we run on.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Store,
    Adapter,
    Permission,
    Scan,
    Connection,
    Services,
    Mtu,
    Speed,
    Battery,
}

pub fn fix(topic: Topic) -> &'static str {
    match (topic, std::env::consts::OS) {
        (Topic::Store, _) => {
            "Free disk space and let this user write to the folder, or choose another with --state-dir. \
             Move a damaged file away; for a newer format, upgrade ppclock."
        }
        (Topic::Adapter, "windows") => {
            "Turn Bluetooth on in Settings > Bluetooth & devices, and start the Bluetooth Support Service \
             (`Start-Service bthserv`). If there is no switch, plug in a Bluetooth 4.0 or later adapter and \
             install its maker's driver. Windows Server 2016 and Server 2019 have no Bluetooth stack at all, \
             2022 may work, and 2025 needs the Desktop Experience: there, run ppclock-mcp on a small Linux \
             machine near the device, and connect to it over HTTP."
        }
        (Topic::Adapter, "macos") => "Turn Bluetooth on in System Settings > Bluetooth.",
        (Topic::Adapter, _) => {
            "Install BlueZ, then run `sudo systemctl enable --now bluetooth` and `sudo rfkill unblock bluetooth`. \
             `bluetoothctl list` should then name an adapter. A container needs the host's /run/dbus."
        }
        (Topic::Permission, "windows") => {
            "Allow apps to use radios and other devices in Settings > Privacy & security, and check that no \
             group policy forbids Bluetooth."
        }
        (Topic::Permission, "macos") => {
            "Allow your terminal, or the app that starts ppclock, in System Settings > Privacy & Security > \
             Bluetooth, then restart it."
        }
        (Topic::Permission, _) => "Run `sudo usermod -aG bluetooth $USER`, then log in again.",
        (Topic::Scan, _) => {
            "It may sleep, and take 30 to 60 s to show up. Put it within a few metres, close any phone \
             app or web page that holds it, and try --connect-timeout 180. `ppclock scan-devices --timeout 60` \
             lists the devices in range, and --mac chooses one. If it never shows, change its battery."
        }
        (Topic::Connection, "windows") => {
            "Close other programs and phones that use the device. Do not pair it: if it is listed in Settings > \
             Bluetooth & devices, remove it. Then turn Bluetooth off and on."
        }
        (Topic::Connection, "macos") => {
            "Close other programs and phones that use the device, then turn Bluetooth off and on."
        }
        (Topic::Connection, _) => {
            "Close other programs and phones that use the device. Then run `bluetoothctl remove ADDRESS`, or \
             `sudo systemctl restart bluetooth`."
        }
        (Topic::Services, _) => {
            "ppclock drives only the families in docs/devices.md, and drew nothing on this device. \
             `ppclock scan-devices --timeout 60` lists those in range, and --mac chooses one."
        }
        (Topic::Mtu, "linux") => {
            "Pictures should work, if slowly; a long countdown label may not. BlueZ 5.62 or later reports the MTU, \
             and `ExchangeMTU` in /etc/bluetooth/main.conf should be at least 247."
        }
        (Topic::Mtu, _) => {
            "Pictures should work, if slowly; a long countdown label may not. A newer adapter or driver allows more."
        }
        (Topic::Speed, _) => {
            "Linux connects slowly by default, and lets no program ask for more. To halve a picture's time, add \
             `MinConnectionInterval=12` and `MaxConnectionInterval=12` under `[LE]` in /etc/bluetooth/main.conf, \
             then run `sudo systemctl restart bluetooth`."
        }
        (Topic::Battery, _) => "Change the battery: a weak one drops links and pales the red.",
    }
}

/// For a scan that heard nothing, not even a phone or a television.
pub fn dead_scan() -> &'static str {
    match std::env::consts::OS {
        "windows" => {
            "Turn on some other Bluetooth device nearby. If that is not heard either, the scan is dead: run this \
             while signed in, as Windows may let a task hear nothing, and turn Bluetooth off and on. If it is, the \
             device may sleep: try --connect-timeout 180."
        }
        _ => {
            "Turn on some other Bluetooth device nearby. If that is not heard either, the scan is dead: turn \
             Bluetooth off and on, and check the adapter's antenna and firmware. If it is, the device may sleep: try \
             --connect-timeout 180."
        }
    }
}

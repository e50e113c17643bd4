//! Any arguments to any tool, on the fake clock: the answer is never `INTERNAL`.

#![no_main]
#![allow(dead_code, reason = "the rig also serves the tests")]

#[path = "../../tests/suite/rig/mod.rs"]
mod rig;

use ppclock::{
    domain::error::Code,
    ports::{Call, Caller, Toolbox},
};
use serde_json::Value;

// Each line is a tool's name, a space and its arguments.
libfuzzer_sys::fuzz_target!(|text: &str| {
    rig::on_paused_time(async {
        let rig = rig::Rig::with(|setup| setup.settings.panel = rig::panel("296x128"));
        for (tool, arguments) in text.lines().take(4).filter_map(|line| line.split_once(' ')) {
            let arguments =
                serde_json::from_str(arguments).unwrap_or_else(|_| Value::from(arguments));
            // A remote caller can name no file of this machine.
            let call = Call {
                tool,
                arguments,
                caller: Caller::Remote {
                    image_dirs: [].into(),
                },
                progress: None,
            };
            if let Some(outcome) = rig.app.call(call)
                && let Some(error) = outcome.await.error
            {
                assert_ne!(error.code, Code::Internal, "{error:?}");
            }
        }
        rig.app.shutdown().await;
    });
});

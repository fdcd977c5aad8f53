//! Every figure, for programs to read.

use super::{Origin, Report, Row};
use anyhow::Result;
use serde_json::{Map, Value, json};
use std::env::consts::ARCH;

/// `median` and `best` are in cycles per byte, and `spread` and `aes_share` are fractions.
fn fields(row: &Row) -> [(&'static str, Value); 18] {
    let rounded = |value: f64| (value * 1e4).round() / 1e4;
    let origin = match row.origin {
        Origin::Ours => "aeadkit",
        Origin::Crate => "crate",
        Origin::Library => "peer",
    };
    [
        ("cipher", row.cipher.into()),
        ("kind", format!("{:?}", row.kind).to_lowercase().into()),
        ("origin", origin.into()),
        ("code", row.code.as_str().into()),
        ("direction", row.case.direction.name().into()),
        ("size", row.case.len.into()),
        ("ad", row.case.ad_len.into()),
        ("offset", row.case.offset.into()),
        ("batch", row.case.batch.name().into()),
        ("key_setup", row.case.key_setup.into()),
        ("bytes", row.bytes.into()),
        ("median", rounded(row.median()).into()),
        ("best", rounded(row.best()).into()),
        ("spread", rounded(row.cycles.spread()).into()),
        ("aes_share", row.aes_share.map(rounded).into()),
        ("speedup", row.speedup.map(rounded).into()),
        ("standing", row.standing.as_deref().into()),
        ("loop", row.is_loop.into()),
    ]
}

pub fn json(report: &Report) -> Result<String> {
    let object = |row| Map::from_iter(fields(row).map(|(name, value)| (name.into(), value)));
    let document = json!({
        "cpu": report.cpu.as_str(),
        "arch": ARCH,
        "core": report.core,
        "clock": report.clock,
        "aes_cycles_per_round": report.aes_round,
        "rows": report.rows.iter().map(object).collect::<Vec<_>>(),
    });
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

/// Each line names its machine, so that the files of several can be joined.
pub fn csv(report: &Report) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let machine = [
        ("cpu", report.cpu.as_str().into()),
        ("arch", ARCH.into()),
        ("clock", report.clock.into()),
    ];
    for (index, row) in report.rows.iter().enumerate() {
        let fields = [&machine[..], &fields(row)].concat();
        if index == 0 {
            writer.write_record(fields.iter().map(|(name, _)| name))?;
        }
        writer.write_record(fields.iter().map(|(_, value)| spreadsheet_cell(value)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn spreadsheet_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would run it as a formula.
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

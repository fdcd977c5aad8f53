//! The ranked tables, for a terminal and as Markdown.

use super::ranking::{Line, Table, tables};
use super::{Report, Row, figure};

/// The columns with words. The others hold numbers.
const WORDS: [&str; 3] = ["Type", "Standing", "Code"];

fn legend(report: &Report) -> Vec<&'static str> {
    let any = |test: fn(&Row) -> bool| report.rows.iter().any(test);
    let lines = [
        (
            true,
            "A figure is the median, ± half the interquartile range. The longest message decides the rank.",
        ),
        (any(|row| row.bytes == 0), "With no bytes, the figure is cycles a call."),
        (
            any(|row| row.speedup.is_some()),
            "In brackets: how many times faster than the fastest other code for that cipher.",
        ),
        (
            any(|row| row.aes_share.is_some()),
            "AES limit: the share of the CPU's best rate of AES rounds, in the column that decides the rank.",
        ),
        (
            any(|row| row.case.batch.is_packets()),
            "Short: 32 packets of 64 bytes. Many keys: the same, each under another of 1024 keys. Mixed: 40, 576 \
             and 1500 bytes as 7:4:1, with 12-byte headers; it decides the rank. Code without batches takes a loop.",
        ),
        (
            any(|row| row.case.batch.is_packets()),
            "A range of lengths: 32 ragged packets, drawn from that range with a fixed seed, with 13-byte headers.",
        ),
        (any(|row| row.is_loop), "Loop: the same messages as the batch, with a call for each."),
        (
            any(|row| row.standing.is_some()),
            "Speed is not safety: \"Which cipher\" in the README explains each standing.",
        ),
    ];
    lines.into_iter().filter_map(|(applies, line)| applies.then_some(line)).collect()
}

fn cell(row: &Row) -> String {
    let speedup = row.speedup.map_or(String::new(), |ratio| format!(" ({}×)", figure(ratio)));
    let spread = format!("±{:.0}%", 50.0 * row.cycles.spread());
    format!("{} {spread:>4}{speedup}", figure(row.median()))
}

/// The headings and then the lines. `name` writes a cipher's name and `code` its code.
fn grid(table: &Table, name: fn(&str) -> String, code: fn(&str) -> String) -> Vec<Vec<String>> {
    let has_aes = table.lines.iter().any(|line| line.deciding_row().aes_share.is_some());
    let has_standing = table.lines[0].deciding_row().standing.is_some();
    let mut headings = ["#", "Type"].map(String::from).to_vec();
    headings
        .extend(has_standing.then_some("Standing").into_iter().chain(["Code"]).map(String::from));
    headings.extend(table.columns(&table.lines[0]).into_iter().map(|(heading, _)| heading));
    headings.extend(has_aes.then(|| "AES limit".into()));
    let cells = |line: &Line| {
        let rank = line.rank.map(|rank| rank.to_string()).unwrap_or_default();
        let mut cells = vec![rank, name(line.deciding_row().cipher)];
        cells.extend(line.deciding_row().standing.clone());
        cells.push(code(&line.code()));
        cells.extend(
            table.columns(line).into_iter().map(|(_, row)| row.map(cell).unwrap_or_default()),
        );
        let share = line.deciding_row().aes_share.map(|share| format!("{:.0}%", 100.0 * share));
        cells.extend(has_aes.then(|| share.unwrap_or_default()));
        cells
    };
    [headings].into_iter().chain(table.lines.iter().map(cells)).collect()
}

pub fn text(report: &Report) -> String {
    let mut out = String::new();
    for (name, value) in report.facts() {
        out += &format!("{:15}{value}\n", format!("{name}:"));
    }
    for table in tables(&report.rows) {
        out += &format!("\n{} ({})\n", table.title, table.unit().to_lowercase());
        let grid = grid(&table, str::to_owned, str::to_owned);
        for cells in &grid {
            for (column, cell) in cells.iter().enumerate() {
                let width =
                    grid.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
                out += &if WORDS.contains(&&*grid[0][column]) {
                    format!("{cell:width$}  ")
                } else {
                    format!("{cell:>width$}  ")
                };
            }
            out.truncate(out.trim_end().len());
            out += "\n";
        }
    }
    format!("{out}\n{}\n", legend(report).join("\n"))
}

pub fn markdown(report: &Report) -> String {
    let mut out = String::from("# Speed of the aeadkit ciphers\n\n");
    for (name, value) in report.facts() {
        out += &format!("- {name}: {}\n", escape(&value));
    }
    for table in tables(&report.rows) {
        out += &format!("\n## {}\n\n{}.\n\n", table.title, table.unit());
        let mut grid = grid(&table, |name| format!("`{name}`"), escape);
        let alignment =
            |heading: &String| if WORDS.contains(&&**heading) { "---" } else { "--:" }.into();
        grid.insert(1, grid[0].iter().map(alignment).collect());
        for cells in grid {
            out += &format!("| {} |\n", cells.join(" | "));
        }
    }
    format!("{out}\n{}\n", legend(report).join("\n"))
}

/// For text that does not start a line.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        let is_decimal_point = c == '.' && escaped.ends_with(|c: char| c.is_ascii_digit());
        if c.is_ascii_punctuation() && !",-()".contains(c) && !is_decimal_point {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

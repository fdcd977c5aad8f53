//! Cycles per byte against length, with one panel for each table.

use super::ranking::{Line, Table, tables};
use super::{Origin, Report, figure};
use crate::options::distinct;
use anyhow::{Result, ensure};
use plotters::coord::Shift;
use plotters::coord::combinators::BindKeyPoints;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const PANEL: (u32, u32) = (900, 520);
/// The height of a line of text.
const LEADING: i32 = 19;
const INK: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const FAINT_INK: RGBColor = RGBColor(0x65, 0x6d, 0x76);
const GRID: RGBColor = RGBColor(0xe4, 0xe7, 0xeb);
/// A table with more lines than there are colours goes on in another panel.
const COLOURS: [RGBColor; 12] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x8f, 0x68),
    RGBColor(0xaa, 0x44, 0x99),
    RGBColor(0xb8, 0x86, 0x00),
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0xcc, 0x33, 0x55),
    RGBColor(0x2a, 0x9d, 0xc9),
    RGBColor(0x6b, 0x8e, 0x23),
    RGBColor(0x8c, 0x56, 0x4b),
    RGBColor(0x78, 0x5e, 0xf0),
    RGBColor(0x44, 0x4c, 0x56),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub fn svg(report: &Report) -> Result<String> {
    let mut tables = tables(&report.rows);
    for table in &mut tables {
        // A logarithmic axis has no place for an empty message.
        table.lengths.retain(|&len| len > 0);
        table.lines.iter_mut().for_each(|line| line.rows.retain(|row| row.case.len > 0));
        table.lines.retain(|line| !line.rows.is_empty());
    }
    tables.retain(|table| table.lengths.len() > 1);
    ensure!(!tables.is_empty(), "nothing to draw: no selected cipher takes two of the sizes");
    let mut panels = Vec::new();
    for table in &tables {
        let count = table.lines.len().div_ceil(COLOURS.len());
        panels.extend(
            table.lines.chunks(table.lines.len().div_ceil(count)).map(|lines| (table, lines)),
        );
    }
    let mut svg = String::new();
    {
        let size = (PANEL.0, PANEL.1 * panels.len() as u32);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        for (area, (table, lines)) in page.split_evenly((panels.len(), 1)).iter().zip(panels) {
            draw_panel(area, report, table, lines)?;
        }
        page.present()?;
    }
    Ok(svg)
}

/// `size` is in pixels, which plotters would divide by 1.24.
fn font(size: u8, colour: RGBColor) -> TextStyle<'static> {
    let font = ("Helvetica, Arial, sans-serif", f64::from(size) * 1.24).into_font();
    font.color(&colour).pos(Pos::new(HPos::Left, VPos::Center))
}

fn draw_panel(area: &Area, report: &Report, table: &Table, lines: &[Line]) -> Result<()> {
    // A label names the code only where it tells lines apart.
    let ours = lines.iter().filter(|line| line.deciding_row().origin == Origin::Ours);
    let shared_code = <[_; 1]>::try_from(distinct(ours.map(Line::code))).ok().map(|[code]| code);
    let label = |line: &Line| {
        let row = line.deciding_row();
        let is_alone =
            table.lines.iter().filter(|other| other.deciding_row().cipher == row.cipher).count()
                == 1;
        let goes_unsaid = if row.origin == Origin::Ours { shared_code.is_some() } else { is_alone };
        let code = if goes_unsaid { String::new() } else { format!(" ({})", line.code()) };
        let doubt = row.standing.as_ref().filter(|standing| standing.starts_with("research"));
        let doubt = doubt.map_or(String::new(), |standing| format!(" [{standing}]"));
        format!("{} {}{code}{doubt}", figure(row.median()), row.cipher)
    };
    let labels: Vec<_> = lines.iter().map(label).collect();
    let longest_label = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);

    let mut subtitle = vec![report.cpu.to_string()];
    subtitle.extend(shared_code);
    subtitle.push(format!("medians, {}", report.clock));
    let dashed = lines.iter().any(|line| line.deciding_row().origin != Origin::Ours);
    let subtitle = format!(
        "{}. Lower is faster.{}",
        subtitle.join(", "),
        if dashed { " Dashed lines are other libraries." } else { "" }
    );
    area.draw_text(&table.title, &font(18, INK), (20, 26))?;
    area.draw_text(&subtitle, &font(13, FAINT_INK), (20, 50))?;

    let medians = || lines.iter().flat_map(|line| &line.rows).map(|row| row.median());
    let (low, high) =
        (medians().fold(f64::MAX, f64::min) / 1.2, medians().fold(0.0, f64::max) * 1.2);
    let lengths: Vec<_> = table.lengths.iter().map(|&len| len as f64).collect();
    let mut chart = ChartBuilder::on(area)
        .margin_top(72)
        .margin_left(14)
        .margin_bottom(10)
        .margin_right((48 + 7 * longest_label as u32).min(PANEL.0 / 2))
        .x_label_area_size(34)
        .y_label_area_size(58)
        .build_cartesian_2d(
            (lengths[0]..lengths[lengths.len() - 1]).log_scale().with_key_points(spaced(&lengths)),
            (low..high).log_scale().with_key_points(round_numbers(low, high)),
        )?;
    chart
        .configure_mesh()
        .bold_line_style(GRID)
        .axis_style(GRID)
        .label_style(font(12, FAINT_INK))
        .axis_desc_style(font(13, INK))
        .y_desc(table.unit())
        .x_label_formatter(&|&len| table.heading(len.round() as usize))
        .y_label_formatter(&|&cycles| (cycles as f32).to_string())
        .draw()?;

    let mut ends = Vec::new();
    for ((line, label), colour) in lines.iter().zip(labels).zip(COLOURS) {
        let points: Vec<_> =
            line.rows.iter().map(|row| (row.case.len as f64, row.median())).collect();
        if line.deciding_row().origin == Origin::Ours {
            chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?;
            chart
                .draw_series(points.iter().map(|&point| Circle::new(point, 3, colour.filled())))?;
        } else {
            chart.draw_series(DashedLineSeries::new(
                points.clone(),
                6,
                4,
                colour.stroke_width(2),
            ))?;
        }
        let (x, y) = chart.backend_coord(&points[points.len() - 1]);
        ends.push((x, y - area.get_base_pixel().1, line.deciding_row().median(), label, colour));
    }
    ends.sort_by(|a, b| b.2.total_cmp(&a.2));
    let (columns, rows) = chart.plotting_area().get_pixel_range();
    let heights =
        spread_out(ends.iter().map(|end| end.1).collect(), rows.end - area.get_base_pixel().1);
    for ((x, y, _, label, colour), height) in ends.into_iter().zip(heights) {
        let leader = [(x, y), (columns.end + 4, y), (columns.end + 20, height)];
        area.draw(&PathElement::new(leader, colour.mix(0.4)))?;
        area.draw_text(&label, &font(13, colour), (columns.end + 24, height))?;
    }
    Ok(())
}

/// Those of the ascending `lengths` whose labels have room.
fn spaced(lengths: &[f64]) -> Vec<f64> {
    let least_ratio = (lengths[lengths.len() - 1] / lengths[0]).powf(0.1);
    let mut kept = lengths.to_vec();
    kept.dedup_by(|next, last| *next < *last * least_ratio);
    kept
}

/// Ticks for a logarithmic axis.
fn round_numbers(low: f64, high: f64) -> Vec<f64> {
    let digits: &[f64] =
        if high < 8.0 * low { &[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0] } else { &[1.0, 2.0, 5.0] };
    let all = (-3..9).flat_map(|power| digits.iter().map(move |digit| digit * 10_f64.powi(power)));
    all.filter(|tick| (low..=high).contains(tick)).collect()
}

/// Moves ascending `heights` apart until a line of text fits at each, with none beyond `bottom`.
fn spread_out(mut heights: Vec<i32>, bottom: i32) -> Vec<i32> {
    while let Some(i) = heights.windows(2).position(|pair| pair[1] - pair[0] < LEADING) {
        heights[i] -= 1;
        heights[i + 1] += 1;
    }
    let mut limit = bottom;
    for height in heights.iter_mut().rev() {
        *height = limit.min(*height);
        limit = *height - LEADING;
    }
    heights
}

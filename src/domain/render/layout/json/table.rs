//! A caller's table.

use serde_json::{Map, Value, json};

use super::limits::too_many;
use crate::domain::{
    error::{Error, Result, quote},
    limits::LAYOUT_ELEMENTS,
    render::{
        layout::{
            build::text,
            compound,
            elements::{Cell, Table},
            node::Node,
            ruler::Ruler,
        },
        style::Align,
        text::are_figures,
    },
};

/// Turns rows that are objects into lists, in the order of the header. Without one, the keys are the header.
pub fn tabulate(table: &mut Value, path: &str) -> Result<()> {
    let rows = table["rows"].as_array().map_or(&[][..], Vec::as_slice);
    let keys = rows.iter().filter_map(Value::as_object).flat_map(Map::keys);
    let keys: Map<_, _> = keys.map(|key| (key.clone(), Value::Null)).collect();
    if keys.is_empty() {
        return Ok(());
    }
    let given = ["header", "headers", "columns"]
        .iter()
        .find_map(|key| table[key].as_array().filter(|header| !header.is_empty()));
    let own: Vec<_> = keys.keys().map(|key| json!(key)).collect();
    let header = given.unwrap_or(&own);
    if rows.len() * header.len() > 8 * LAYOUT_ELEMENTS {
        return Err(too_many(path));
    }
    let headings: Vec<_> = header.iter().map(plain).collect();
    let cells = |(index, row): (usize, &Value)| {
        let Some(fields) = row.as_object() else {
            return Ok(row.clone());
        };
        let mut cells = vec![None; header.len()];
        for (key, value) in fields {
            let name = plain(&json!(key));
            let free = |column: &usize| headings[*column] == name && cells[*column].is_none();
            let exact = (0..header.len())
                .filter(free)
                .find(|&at| header[at] == *key);
            let Some(column) = exact.or_else(|| (0..header.len()).find(free)) else {
                let problem = format!(
                    "has the key {}, which is not in the header; name the keys as the header \
                     does, or give each row as a list",
                    quote(key)
                );
                return Err(Error::invalid(format!("{path}.rows[{index}]"), problem));
            };
            cells[column] = Some(value);
        }
        Ok(json!(cells))
    };
    let rows = rows.iter().enumerate().map(cells).collect::<Result<_>>()?;
    if given.is_none() {
        table["header"] = own.into();
    }
    table["rows"] = rows;
    Ok(())
}

/// A heading or key, without the differences between `Unit price` and `unit_price`.
fn plain(heading: &Value) -> String {
    let heading = heading.get("text").unwrap_or(heading);
    let text = heading.as_str().map_or(heading.to_string(), Into::into);
    text.to_lowercase().replace(['_', '-', ' '], "")
}

pub fn build(table: Table, path: &str, size: u32, bold: bool, ruler: Ruler) -> Node {
    let Table { header, rows } = table;
    let columns = rows.iter().map(Vec::len).fold(header.len(), usize::max);
    let is_numeric = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        column > 0 && are_figures(cells.map(|cell| cell.text.as_str()))
    };
    let numeric: Vec<_> = (0..columns).map(is_numeric).collect();
    let cell = |words: &str, row: &str, column: usize| {
        let cell = text(words, size).name(format!("{path}.{row}[{column}]"));
        // A smaller table reads better than split words, unless they are addresses or the like.
        let cell = cell.split(words.split(' ').any(|word| word.len() > 20));
        match numeric[column] {
            true => cell.align(Align::Right),
            false => cell,
        }
    };
    let heading = |(column, words): (usize, &String)| cell(words, "header", column).bold(true);
    let line = |(index, cells): (usize, &Vec<Cell>)| {
        let row = format!("rows[{index}]");
        let styled = |(column, given): (usize, &Cell)| {
            cell(&given.text, &row, column)
                .bold(given.bold.unwrap_or(bold))
                .color(given.color.map(Into::into))
        };
        cells.iter().enumerate().map(styled).collect()
    };
    let header = header.iter().enumerate().map(heading).collect();
    let rows = rows.iter().enumerate().map(line).collect();
    compound::table(header, rows, size, ruler)
}

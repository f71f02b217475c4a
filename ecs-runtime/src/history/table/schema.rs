//! The Arrow schema of a table. It uses only types that Parquet has, so no unions.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};

use crate::save::frame::ColumnLayout;
use crate::save::value::{Shape, Variant};

/// `entity_id`, `tick` and `is_active`.
pub(super) const KEY_COLUMNS: usize = 3;

pub(crate) fn schema(columns: &[ColumnLayout]) -> Arc<Schema> {
    let mut fields = vec![
        Field::new("entity_id", DataType::UInt64, false),
        Field::new("tick", DataType::UInt64, false),
        Field::new("is_active", DataType::Boolean, false),
    ];
    for ColumnLayout {
        name,
        optional,
        shape,
    } in columns
    {
        if *optional {
            fields.push(Field::new(
                format!("{name}__present"),
                DataType::Boolean,
                false,
            ));
        }
        for (leaf, shape) in leaves(shape) {
            fields.push(field(format!("{name}__{leaf}"), shape, *optional));
        }
    }
    Arc::new(Schema::new(fields))
}

/// The parts of a component that each get a column.
pub(super) fn leaves(shape: &Shape) -> Vec<(String, &Shape)> {
    match shape {
        Shape::Unit => Vec::new(),
        Shape::Cbor => vec![("cbor".into(), shape)],
        _ => shape
            .fields()
            .unwrap_or_else(|| vec![("value".into(), shape)]),
    }
}

fn field(name: impl Into<String>, shape: &Shape, nullable: bool) -> Field {
    Field::new(
        name,
        data_type(shape),
        nullable || matches!(shape, Shape::Option(_)),
    )
}

/// The variants that get a field, after the one that holds the variant's name.
pub(super) fn with_data(variants: &[Variant]) -> impl Iterator<Item = (usize, &Variant)> {
    variants
        .iter()
        .enumerate()
        .filter(|(_, variant)| variant.shape != Shape::Unit)
}

pub(super) fn entry_type([key, value]: &[Shape; 2]) -> DataType {
    DataType::Struct(vec![field("key", key, false), field("value", value, false)].into())
}

/// SQL ignores case, so a field whose name an earlier one has in any case gets a number: `g` and
/// `G` become `g` and `G_1`. That is also what DuckDB calls them in a file where they clash.
fn struct_type(fields: impl Iterator<Item = Field>) -> DataType {
    let mut fields: Vec<_> = fields.collect();
    let mut taken = HashSet::new();
    let clashing = (fields.iter_mut()).filter(|field| !taken.insert(field.name().to_lowercase()));
    for field in clashing.collect::<Vec<_>>() {
        let mut names = (1_usize..).map(|number| format!("{}_{number}", field.name()));
        let name = names.find(|name| taken.insert(name.to_lowercase()));
        field.set_name(name.unwrap_or_default());
    }
    DataType::Struct(fields.into())
}

pub(super) fn data_type(shape: &Shape) -> DataType {
    match shape {
        Shape::Unknown | Shape::Unit | Shape::Bool => DataType::Boolean,
        Shape::I8 => DataType::Int8,
        Shape::I16 => DataType::Int16,
        Shape::I32 => DataType::Int32,
        Shape::I64 => DataType::Int64,
        Shape::U8 => DataType::UInt8,
        Shape::U16 => DataType::UInt16,
        Shape::U32 => DataType::UInt32,
        Shape::U64 => DataType::UInt64,
        Shape::F32 => DataType::Float32,
        Shape::F64 => DataType::Float64,
        Shape::I128 | Shape::U128 | Shape::Char | Shape::Text => DataType::Utf8,
        Shape::Bytes | Shape::Cbor => DataType::Binary,
        // One null cannot stand for both `None` and `Some(None)`.
        Shape::Option(inner) if matches!(**inner, Shape::Option(_)) => {
            DataType::Struct(vec![field("some", inner, true)].into())
        }
        Shape::Option(inner) => data_type(inner),
        Shape::List(item) | Shape::Array(item, _) => {
            DataType::List(field("element", item, false).into())
        }
        // Readers differ on keys that are null or nested.
        Shape::Map(entry)
            if matches!(entry[0], Shape::Option(_)) || data_type(&entry[0]).is_nested() =>
        {
            DataType::List(Field::new("element", entry_type(entry), false).into())
        }
        Shape::Map(entry) => DataType::Map(
            Field::new("key_value", entry_type(entry), false).into(),
            false,
        ),
        Shape::Tuple(_) | Shape::Struct(_) => {
            let fields = shape.fields().into_iter().flatten();
            struct_type(fields.map(|(name, shape)| field(name, shape, false)))
        }
        Shape::Enum(variants) if Variant::all_plain(variants) => DataType::Utf8,
        Shape::Enum(variants) => {
            let name = Field::new("variant", DataType::Utf8, false);
            let data =
                with_data(variants).map(|(_, variant)| field(&variant.name, &variant.shape, true));
            struct_type([name].into_iter().chain(data))
        }
    }
}

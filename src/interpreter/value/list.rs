//! Lists, and what square brackets make of their items.

use std::sync::Arc;

use super::{Array, Shape, Value};
use crate::interpreter::{Diagnostic, Result};
use crate::numerics::limits;
use crate::syntax::MAX_NESTING;

/// Values that make neither a vector nor a matrix.
#[derive(Clone)]
pub struct List(Arc<Contents>);

#[derive(Clone)]
struct Contents {
    items: Vec<Value>,
    depth: usize,
    footprint: usize,
}

fn depth_with(item: &Value) -> Result<usize> {
    let depth = if let Value::List(list) = item { list.0.depth + 1 } else { 1 };
    if depth > MAX_NESTING {
        let message = format!("lists nest too deep: the limit is {MAX_NESTING}");
        return Err(Diagnostic::new(message).help("`concat(list, [item])` adds an item"));
    }
    Ok(depth)
}

impl List {
    pub fn new(items: Vec<Value>) -> Result<Self> {
        Self(Arc::new(Contents { items: Vec::new(), depth: 1, footprint: 0 })).extended(items)
    }

    /// These items and then `more`, made in place if nothing else holds them.
    pub fn extended(mut self, more: Vec<Value>) -> Result<Self> {
        let deepest = |most: usize, item| depth_with(item).map(|depth| depth.max(most));
        let depth = more.iter().try_fold(self.0.depth, deepest)?;
        let footprint = self.0.footprint + more.iter().map(Value::footprint).sum::<usize>();
        limits::check_size(footprint as f64, "this list")?;
        let contents = Arc::make_mut(&mut self.0);
        limits::grow_by(&mut contents.items, more.len(), "this list")?;
        contents.items.extend(more);
        (contents.depth, contents.footprint) = (depth, footprint);
        Ok(self)
    }

    pub fn items(&self) -> &[Value] {
        &self.0.items
    }

    pub(super) fn footprint(&self) -> usize {
        self.0.footprint
    }

    pub fn set(&mut self, position: usize, item: Value) -> Result<()> {
        let depth = depth_with(&item)?.max(self.0.depth);
        let footprint = self.0.footprint - self.0.items[position].footprint() + item.footprint();
        limits::check_size(footprint as f64, "this list")?;
        let contents = Arc::make_mut(&mut self.0);
        (contents.items[position], contents.depth, contents.footprint) = (item, depth, footprint);
        Ok(())
    }

    /// The vector or matrix that the items make as plain values, if they make one.
    pub fn as_array(&self) -> Result<Option<Value>> {
        let plain = self.items().iter().map(|item| item.clone().plain());
        Ok(array_of(&plain.collect::<Result<Vec<_>>>()?)?.map(Value::Array))
    }
}

impl Value {
    /// `[a, b, …]`: a vector of numbers, a matrix of equally long rows, or else a list.
    pub fn pack(mut items: Vec<Self>) -> Result<Self> {
        for item in &mut items {
            if let Some(number) = item.object().and_then(|object| object.number()) {
                *item = Self::Number(number);
            }
        }
        match array_of(&items)? {
            Some(array) => Ok(array.into()),
            None => Ok(Self::List(List::new(items)?)),
        }
    }
}

fn array_of(items: &[Value]) -> Result<Option<Array>> {
    let Some(Value::Array(first)) = items.first() else {
        let numbers: Option<Vec<_>> = items.iter().map(Value::as_number).collect();
        let is_mask = !items.is_empty() && items.iter().all(|item| matches!(item, Value::Bool(_)));
        let shape = if is_mask { Shape::Mask } else { Shape::Vector };
        return Ok(numbers.map(|numbers| Array::new(shape, numbers)));
    };
    let rows = items.iter().map(|item| match item {
        Value::Array(row) if !row.is_matrix() && row.len() == first.len() => Some(row.numbers()),
        _ => None,
    });
    let Some(rows) = rows.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let count = limits::check_size(rows.len() as f64 * first.len() as f64, "this matrix")?;
    let mut numbers = limits::reserve(count, "this matrix")?;
    for column in 0..first.len() {
        numbers.extend(rows.iter().map(|row| row[column]));
    }
    Ok(Some(Array::new(Shape::matrix(rows.len(), first.len()), numbers)))
}

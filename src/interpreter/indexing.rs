//! Reading and writing parts of vectors, matrices and lists. Indices start at 0.

use super::{Array, Diagnostic, Result, Shape, Value};
use crate::number::{self, counted};
use crate::numerics::limits;

/// One evaluated subscript.
#[derive(Clone)]
pub enum Key {
    Value(Value),
    Slice(Box<Slice>),
}

/// A range of indices, whose ends may be left out.
#[derive(Clone)]
pub struct Slice {
    pub first: Option<End>,
    pub last: Option<End>,
    pub step: f64,
}

#[derive(Clone, Copy)]
pub struct End {
    index: f64,
    is_from_back: bool,
}

impl End {
    /// Only a written minus counts from the back, so `v[0..k - 1]` is empty when k is 0. So is
    /// `v[-k..]`, by the sign of −0.
    pub fn new(index: f64, has_minus: bool) -> Self {
        Self { index, is_from_back: has_minus && index.is_sign_negative() }
    }

    fn offset(self, len: usize) -> f64 {
        if self.is_from_back { self.index + len as f64 } else { self.index }
    }

    fn position(self, len: usize, noun: &str) -> Result<usize> {
        match self.offset(len) {
            offset if (0.0..len as f64).contains(&offset) => Ok(offset as usize),
            ..0.0 if !self.is_from_back => Err(out_of_range(self.index, len, noun).help(
                "the end of a range counts from the back only if it begins with a minus sign, as \
                 in `v[-k..]`",
            )),
            ..0.0 => Err(bad_index(self.index, len, noun)),
            offset => Err(bad_index(offset, len, noun)),
        }
    }
}

/// The subscripts between one pair of brackets.
pub struct Keys(pub Key, pub Option<Key>);

/// The positions that a key picks.
pub enum Selection {
    One(usize),
    Run { first: usize, step: isize, count: usize },
    Listed(Vec<usize>),
}

impl Selection {
    fn len(&self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Run { count, .. } => *count,
            Self::Listed(positions) => positions.len(),
        }
    }

    pub fn is_one(&self) -> bool {
        matches!(self, Self::One(_))
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).map(move |k| match self {
            Self::One(position) => *position,
            Self::Run { first, step, .. } => first.wrapping_add_signed(step * k as isize),
            Self::Listed(positions) => positions[k],
        })
    }
}

impl Keys {
    /// Picks one or several of `len` things that `item` makes.
    pub fn pick(
        &self,
        len: usize,
        noun: &str,
        item: impl Fn(usize) -> Result<Value>,
    ) -> Result<Value> {
        let picked = match self.0.select(len, noun)? {
            Selection::One(position) => item(position)?,
            several => Value::pack(several.positions().map(item).collect::<Result<_>>()?)?,
        };
        match &self.1 {
            Some(second) => read(&picked, &Self(second.clone(), None)),
            None => Ok(picked),
        }
    }
}

impl Key {
    /// The positions among `len` things, each called `noun` in messages.
    #[inline]
    pub fn select(&self, len: usize, noun: &str) -> Result<Selection> {
        match self {
            Self::Value(Value::Number(index)) => position(*index, len, noun).map(Selection::One),
            Self::Value(value) => listed(value, len, noun),
            Self::Slice(slice) => run(slice, len, noun),
        }
    }
}

/// An index as a position among `len` things, if it is whole and in range.
#[inline(always)]
pub fn from_start(index: f64, len: usize) -> Option<usize> {
    let whole = index as i64;
    let position = if whole < 0 { whole.saturating_add(len as i64) } else { whole };
    (whole as f64 == index && (0..len as i64).contains(&position)).then_some(position as usize)
}

#[inline]
fn position(index: f64, len: usize, noun: &str) -> Result<usize> {
    from_start(index, len).ok_or_else(|| bad_index(index, len, noun))
}

#[cold]
fn bad_index(index: f64, len: usize, noun: &str) -> Diagnostic {
    if index.fract() != 0.0 {
        let shown = number::exact(index);
        return Diagnostic::new(format!("an index must be a whole number, but this is {shown}"))
            .help("`floor(a/b)` divides to a whole number");
    }
    let error = out_of_range(index, len, noun);
    match len {
        0 => error,
        _ => error.help(format!("indices start at 0, so the last is {}, or -1", len - 1)),
    }
}

fn out_of_range(index: f64, len: usize, noun: &str) -> Diagnostic {
    let (index, all) = (number::exact(index), counted(len, noun));
    Diagnostic::new(format!("index {index} is out of range for {all}"))
}

fn listed(value: &Value, len: usize, noun: &str) -> Result<Selection> {
    match value.clone().plain()? {
        Value::Number(index) => position(index, len, noun).map(Selection::One),
        Value::Array(mask) if mask.shape() == Shape::Mask => {
            if mask.len() != len {
                let (given, wanted) = (counted(mask.len(), "value"), counted(len, noun));
                return Err(Diagnostic::new(format!("the condition has {given}, for {wanted}")));
            }
            Ok(Selection::Listed((0..len).filter(|&i| mask.numbers()[i] != 0.0).collect()))
        }
        Value::Array(indices) if indices.is_vector() => {
            let positions = indices.numbers().iter().map(|&index| position(index, len, noun));
            positions.collect::<Result<_>>().map(Selection::Listed)
        }
        other => Err(Diagnostic::new(format!("{} cannot be an index", other.describe()))),
    }
}

fn run(&Slice { first, last, step }: &Slice, len: usize, noun: &str) -> Result<Selection> {
    if step == 0.0 || step.fract() != 0.0 {
        return Err(Diagnostic::new("the step between indices must be a whole number, and not 0"));
    }
    let (front, back) = (End::new(0.0, false), End::new(-1.0, true));
    let (start, end) = if step > 0.0 { (front, back) } else { (back, front) };
    let (first, last) = (first.unwrap_or(start), last.unwrap_or(end));
    if let Some(end) = [first, last].into_iter().find(|end| end.index.fract() != 0.0) {
        return Err(bad_index(end.index, len, noun));
    }
    let count = ((last.offset(len) - first.offset(len)) / step).floor() + 1.0;
    if count <= 0.0 {
        return Ok(Selection::Run { first: 0, step: 1, count: 0 });
    }
    last.position(len, noun)?;
    Ok(Selection::Run {
        first: first.position(len, noun)?,
        step: step as isize,
        count: count as usize,
    })
}

/// The rows and columns that `keys` pick from an array.
#[inline]
fn region(array: &Array, Keys(first, second): &Keys) -> Result<(Selection, Selection)> {
    let (rows, columns) = array.size();
    match (array.shape(), second) {
        (Shape::Vector | Shape::Mask, None) => {
            Ok((first.select(rows, "element")?, Selection::One(0)))
        }
        (Shape::Row, None) => Ok((Selection::One(0), first.select(columns, "element")?)),
        (Shape::Matrix { .. }, None) => {
            Ok((first.select(rows, "row")?, Selection::Run { first: 0, step: 1, count: columns }))
        }
        (Shape::Vector | Shape::Mask, Some(_)) => {
            Err(Diagnostic::new("a vector takes one index, not two")
                .help("several elements are picked with a vector of indices: `v[[0, 2]]`"))
        }
        (_, Some(second)) => Ok((first.select(rows, "row")?, second.select(columns, "column")?)),
    }
}

pub fn read(value: &Value, keys: &Keys) -> Result<Value> {
    match (value, keys) {
        (Value::Array(array), _) => read_array(array, keys),
        (Value::List(list), _) => {
            keys.pick(list.items().len(), "item", |i| Ok(list.items()[i].clone()))
        }
        (Value::Object(object), _) => match (object.index(keys), object.plain()) {
            (Some(part), _) => part,
            (None, Some(plain)) => read(&plain?, keys),
            (None, None) => Err(not_indexable(value)),
        },
        _ => Err(not_indexable(value)),
    }
}

fn not_indexable(value: &Value) -> Diagnostic {
    let error = Diagnostic::new(format!("{} cannot be indexed like this", value.describe()));
    if value.is_callable() {
        error.help("a function is called with round brackets: `f(t)`")
    } else {
        error
    }
}

#[inline]
fn read_array(array: &Array, keys: &Keys) -> Result<Value> {
    let (rows, columns) = region(array, keys)?;
    let (height, all) = (array.size().0, array.numbers());
    if let (Selection::One(row), Selection::One(column)) = (&rows, &columns) {
        return Ok(array.element(column * height + row));
    }
    let count = limits::check_size(rows.len() as f64 * columns.len() as f64, "this part")?;
    let mut numbers = limits::reserve(count, "this part")?;
    for column in columns.positions().map(|column| &all[column * height..]) {
        match rows {
            Selection::Run { first, step: 1, count } => numbers.extend(&column[first..][..count]),
            _ => numbers.extend(rows.positions().map(|row| column[row])),
        }
    }
    let shape = match array.shape() {
        Shape::Matrix { .. } if rows.is_one() || columns.is_one() => Shape::Vector,
        Shape::Matrix { .. } => Shape::matrix(rows.len(), columns.len()),
        shape => shape,
    };
    Ok(Array::new(shape, numbers).into())
}

/// Changes a part of `place`, or fails before anything has changed.
pub fn assign(place: &mut Value, keys: &Keys, new: Value) -> Result<()> {
    match place {
        Value::Array(array) => assign_array(array, keys, new),
        Value::List(list) => match (keys.0.select(list.items().len(), "item")?, &keys.1) {
            (Selection::One(position), None) => list.set(position, new),
            _ => Err(Diagnostic::new("the items of a list are set one at a time")),
        },
        _ => {
            let mut plain = place.clone().plain()?;
            if !matches!(plain, Value::Array(_)) {
                return Err(Diagnostic::new(format!(
                    "{} has no elements to set",
                    place.describe()
                )));
            }
            assign(&mut plain, keys, new).map(|()| *place = plain)
        }
    }
}

#[inline]
fn assign_array(array: &mut Array, keys: &Keys, new: Value) -> Result<()> {
    let (rows, columns) = region(array, keys)?;
    let height = array.size().0;
    let places = columns.positions().flat_map(|j| rows.positions().map(move |i| j * height + i));
    let is_truth = match &new {
        Value::Array(part) => part.shape() == Shape::Mask,
        other => matches!(other, Value::Bool(_)),
    };
    if let Value::Array(part) = &new {
        let wanted = (rows.len(), columns.len());
        let is_line = !part.is_matrix() && (wanted.0 == 1 || wanted.1 == 1);
        if part.size() != wanted && !(is_line && part.len() == wanted.0 * wanted.1) {
            let room = match wanted {
                (count, 1) | (1, count) => counted(count, "element"),
                (rows, columns) => format!("{rows}×{columns} elements"),
            };
            return Err(Diagnostic::new(format!("cannot put {} into {room}", part.describe())));
        }
        let numbers = array.numbers_mut(is_truth)?;
        places.zip(part.numbers().iter()).for_each(|(place, &value)| numbers[place] = value);
    } else {
        let value = new.to("an element")?;
        let numbers = array.numbers_mut(is_truth)?;
        places.for_each(|place| numbers[place] = value);
    }
    Ok(())
}

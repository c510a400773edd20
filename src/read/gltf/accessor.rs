//! Reads accessors of any component type, stride and sparseness.

use super::Asset;
use anyhow::{Context, Result, bail, ensure};
use gltf_json::accessor::ComponentType;
use gltf_json::validation::Checked::Valid;
use gltf_json::validation::USize64;
use gltf_json::{Accessor, Index};

/// An accessor of zeros needs no data, so nothing else bounds its size.
const MAX_ZEROS: usize = 1 << 22;

#[derive(Clone, Copy)]
struct ElementLayout {
    component: ComponentType,
    normalized: bool,
    count: usize,
    offset: usize,
    stride: Option<usize>,
}

/// The stored value that stands for 1, where values are normalized.
#[inline]
pub(super) fn largest(component: ComponentType) -> f64 {
    match component {
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32_767.0,
        ComponentType::U16 => 65_535.0,
        ComponentType::U32 | ComponentType::F32 => 1.0,
    }
}

impl ElementLayout {
    #[inline]
    fn number(&self, bytes: &[u8]) -> f64 {
        let value = match self.component {
            ComponentType::I8 => f64::from(bytes[0] as i8),
            ComponentType::U8 => f64::from(bytes[0]),
            ComponentType::I16 => f64::from(i16::from_le_bytes([bytes[0], bytes[1]])),
            ComponentType::U16 => f64::from(u16::from_le_bytes([bytes[0], bytes[1]])),
            ComponentType::U32 => {
                return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into();
            }
            ComponentType::F32 => {
                return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into();
            }
        };
        if self.normalized { (value / largest(self.component)).max(-1.0) } else { value }
    }

    /// `None` if the data ends too soon.
    fn read<T, const WIDTH: usize>(
        &self,
        bytes: &[u8],
        convert: impl Fn(f64) -> T,
    ) -> Option<Vec<[T; WIDTH]>> {
        let size = self.component.size();
        let stride = self.stride.unwrap_or(0).max(size * WIDTH);
        let length = self.count.checked_sub(1)?.checked_mul(stride)?.checked_add(size * WIDTH)?;
        let elements = bytes.get(self.offset..)?.get(..length)?.chunks(stride);
        Some(
            elements
                .map(|element| {
                    std::array::from_fn(|part| convert(self.number(&element[part * size..])))
                })
                .collect(),
        )
    }
}

impl Asset<'_> {
    /// How many numbers each element has.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize> {
        Ok(if let Valid(shape) = self.get(index)?.type_ { shape.multiplicity() } else { 0 })
    }

    pub fn floats<const WIDTH: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; WIDTH]>> {
        let values = self.elements(index, |value| value as f32)?;
        ensure!(
            values.as_flattened().iter().all(|value| value.is_finite()),
            "has a number that is not finite in accessor {index}; export it again"
        );
        Ok(values)
    }

    /// For attributes that only shade, where a number that is not finite can safely count as 0.
    pub fn shading<const WIDTH: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; WIDTH]>> {
        self.elements(index, |value| if value.is_finite() { value as f32 } else { 0.0 })
    }

    pub fn integers<const WIDTH: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Vec<[u32; WIDTH]>> {
        self.elements(index, |value| value as u32)
    }

    fn elements<T: Copy, const WIDTH: usize>(
        &self,
        index: Index<Accessor>,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; WIDTH]>> {
        let accessor = self.get(index)?;
        let damaged = || {
            format!(
                "has an accessor, {index}, that does not fit its data or its use; export it again"
            )
        };
        let (Valid(component), true) = (accessor.component_type, self.width(index)? == WIDTH)
        else {
            bail!(damaged())
        };
        let size = |size: USize64| size.0 as usize;
        let count = size(accessor.count);
        let offset = accessor.byte_offset.map_or(0, size);
        let layout = ElementLayout {
            component: component.0,
            normalized: accessor.normalized,
            count,
            offset,
            stride: None,
        };
        let values = match accessor.buffer_view {
            _ if count == 0 => Some(Vec::new()),
            Some(view) => ElementLayout {
                stride: self.get(view)?.byte_stride.map(|stride| stride.0),
                ..layout
            }
            .read(self.view(view)?, &convert),
            None => (count <= MAX_ZEROS).then(|| vec![[convert(0.0); WIDTH]; count]),
        };
        let mut values = values.with_context(damaged)?;
        if let Some(sparse) = &accessor.sparse {
            let Valid(component) = sparse.indices.component_type else { bail!(damaged()) };
            let changes = ElementLayout {
                count: size(sparse.count),
                offset: size(sparse.values.byte_offset),
                ..layout
            };
            let places = ElementLayout {
                component: component.0,
                normalized: false,
                offset: size(sparse.indices.byte_offset),
                ..changes
            };
            let places = places
                .read(self.view(sparse.indices.buffer_view)?, |place| place as usize)
                .with_context(damaged)?;
            let changes = changes
                .read(self.view(sparse.values.buffer_view)?, &convert)
                .with_context(damaged)?;
            for ([place], value) in places.into_iter().zip(changes) {
                *values.get_mut(place).with_context(damaged)? = value;
            }
        }
        Ok(values)
    }
}

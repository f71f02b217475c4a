//! An entity component system whose archetypes are traits.

//! Exact odds, compared with two independent calculations.

mod enumeration;
mod known_values;

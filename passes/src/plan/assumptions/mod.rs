//! What a fast path may take as given, and the guards that prove it at run time.
//!
//! | assumption | what it allows |
//! |---|---|
//! | Two arrays are apart | State and coefficients leave memory, and loads pass stores |
//! | A counter cannot wrap past its limit | The exit becomes a count |
//! | An invariant condition holds | An exit goes, or floats keep their accuracy |
//! | Outer iterations are independent | They run side by side |

pub mod affine;
pub mod cells;
pub mod count;
pub mod forward;
pub mod guard;
pub mod independence;
pub mod overlap;
pub mod promote;
pub mod template;

//! `accepted` shows what each form of input becomes, and `rejected` where each error points and what it says.

mod accepted;
mod layout;
mod listing;
mod rejected;

//! The engine as a Web Worker sees it.

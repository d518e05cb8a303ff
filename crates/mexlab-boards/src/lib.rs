//! Games on several coupled heaps, on graphs and with history.

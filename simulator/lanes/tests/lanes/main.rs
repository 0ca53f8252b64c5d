mod features;
mod libm;
mod memory;

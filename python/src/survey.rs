//! A survey in parts, for the Dask runner.

use pyo3::{prelude::*, types::PyBytes};

use crate::{
    convert::{Answer, checked},
    work::Request,
};

/// A survey with its folder open.
#[pyclass(frozen, module = "mexlab._native")]
pub struct Survey(mexlab::Survey, mexlab::Budget);

#[pymethods]
impl Survey {
    #[new]
    fn new(py: Python, template: &str, request: Request) -> PyResult<Self> {
        request
            .work(py, |options| Ok(Self(mexlab::Survey::new(template, options)?, options.budget().clone())))
    }

    fn seconds_left(&self) -> Option<f64> {
        self.1.time_left().map(|left| left.as_secs_f64())
    }

    /// Summarises the folder once the time is up, and says which limit that was.
    fn run(&self, py: Python) -> PyResult<Answer> {
        // A pool of its own, since the global one would not outlive a fork.
        let pool = rayon::ThreadPoolBuilder::new().build();
        let pool = pool.map_err(|cause| mexlab::Error::input(format!("cannot start the threads: {cause}")));
        Answer::new(py, checked(py, py.detach(|| pool?.install(|| self.0.run())))?)
    }

    fn manifest(&self, py: Python) -> PyResult<String> {
        checked(py, self.0.manifest())
    }

    fn missing_parts(&self, py: Python) -> PyResult<Vec<u64>> {
        checked(py, py.detach(|| self.0.missing_parts()))
    }

    fn add_part(&self, py: Python, part: u64, bytes: &[u8]) -> PyResult<()> {
        checked(py, py.detach(|| self.0.add_part(part, bytes)))
    }

    /// Solves one part with no folder at hand.
    #[staticmethod]
    fn solve_part<'py>(
        py: Python<'py>,
        template: &str,
        request: Request,
        manifest: &str,
        part: u64,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let bytes =
            request.work(py, |options| mexlab::Survey::new(template, options)?.solve_part(manifest, part))?;
        Ok(PyBytes::new(py, &bytes))
    }
}

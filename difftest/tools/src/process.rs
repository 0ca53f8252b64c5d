//! Runs an outside command under a time limit, and leaves nothing of it running.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

/// Past this, the pipe is closed, which ends a command that prints for ever.
const MOST_OUTPUT: u64 = 256 << 20;
const POLL: Duration = Duration::from_millis(100);
/// How long a pipe may stay open after its writers were killed.
const LINGER: Duration = Duration::from_secs(5);

pub enum Ending {
    Exited { status: ExitStatus, stdout: Vec<u8>, stderr: Vec<u8> },
    TimedOut,
    Interrupted,
}

/// Leads the command's process group, and kills all of it when its standard input closes. So the
/// group ends even if svesim is killed, which no handler of ours could see to.
struct Keeper(Option<Child>);

impl Keeper {
    #[cfg(unix)]
    fn of(command: &mut Command) -> Self {
        use std::os::unix::process::CommandExt;
        let keeper = Command::new("/bin/sh")
            .args(["-c", "read _; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok();
        if let Some(keeper) = &keeper {
            command.process_group(keeper.id() as i32);
        }
        Self(keeper)
    }

    #[cfg(not(unix))]
    fn of(_: &mut Command) -> Self {
        Self(None)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Waiting closes its standard input first.
        _ = self.0.as_mut().map(Child::wait);
    }
}

fn collect(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = pipe.map(|pipe| pipe.take(MOST_OUTPUT).read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

pub fn run(
    (tool, arguments): (&String, &[String]),
    input: &[u8],
    limit: Option<Duration>,
    stop: &AtomicBool,
) -> io::Result<Ending> {
    let mut command = Command::new(tool);
    command.args(arguments);
    finish(command, input, limit, stop)
}

pub fn finish(
    mut command: Command,
    input: &[u8],
    limit: Option<Duration>,
    stop: &AtomicBool,
) -> io::Result<Ending> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Naming the frames of a crash takes LLVM seconds.
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let keeper = Keeper::of(&mut command);
    let (mut child, start) = (command.spawn()?, Instant::now());
    let (stdin, input) = (child.stdin.take(), input.to_vec());
    std::thread::spawn(move || stdin.map(|mut pipe| pipe.write_all(&input)));
    let (stdout, stderr) = (collect(child.stdout.take()), collect(child.stderr.take()));
    let status = loop {
        let left = limit.map_or(POLL, |limit| limit.saturating_sub(start.elapsed()));
        let cut_short = match child.wait_timeout(left.min(POLL))? {
            Some(status) => break status,
            None if stop.load(Ordering::Relaxed) => Ending::Interrupted,
            None if left.is_zero() => Ending::TimedOut,
            None => continue,
        };
        _ = child.kill();
        child.wait()?;
        return Ok(cut_short);
    };
    drop(keeper);
    let rest = |pipe: Receiver<Vec<u8>>| {
        pipe.recv_timeout(LINGER)
            .map_err(|_| io::Error::other("it left a process behind that holds its output open"))
    };
    Ok(Ending::Exited { status, stdout: rest(stdout)?, stderr: rest(stderr)? })
}

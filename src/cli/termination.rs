//! Handles the ordinary ways of stopping the process, so that `ondeck.db` is complete without its
//! write-ahead log and no temporary file remains.
//!
//! Those are SIGINT, SIGTERM and SIGHUP, and on Windows Ctrl+C, Ctrl+Break, closing the console,
//! logoff and shutdown. A thread of its own waits for them, because the main thread may be blocked
//! at a prompt or in a long transaction.

use std::path::Path;
use std::{io, thread};

use tokio_util::sync::CancellationToken;

use self::platform::{Signal, SignalListener, terminate_process};
use crate::store;

/// Ends the process at the first signal, after a checkpoint of `data_directory` if that is given.
pub(super) fn exit_on_termination_signal(data_directory: Option<&Path>) -> io::Result<()> {
    let data_directory = data_directory.map(Path::to_owned);
    spawn_signal_thread(move |listener| {
        if let Some(signal) = listener.wait_for_signal() {
            finish_writes_and_exit(data_directory.as_deref(), signal);
        }
    })
}

/// Returns a token that the first signal cancels, for a graceful shutdown. A second signal ends the
/// process without waiting for that.
pub(super) fn cancel_on_termination_signal(data_directory: &Path) -> io::Result<CancellationToken> {
    let shutdown = CancellationToken::new();
    let signalled_shutdown = shutdown.clone();
    let data_directory = data_directory.to_owned();
    spawn_signal_thread(move |listener| {
        listener.wait_for_signal();
        signalled_shutdown.cancel();
        if let Some(signal) = listener.wait_for_signal() {
            finish_writes_and_exit(Some(&data_directory), signal);
        }
    })?;
    Ok(shutdown)
}

fn spawn_signal_thread(
    handle_signals: impl FnOnce(&mut SignalListener) + Send + 'static,
) -> io::Result<()> {
    let mut listener = SignalListener::new()?;
    thread::Builder::new()
        .name("signals".to_owned())
        .spawn(move || handle_signals(&mut listener))?;
    Ok(())
}

fn finish_writes_and_exit(data_directory: Option<&Path>, signal: Signal) -> ! {
    let write_lock = data_directory.map(store::checkpoint_and_lock_database);
    if let Some(Err(error)) = &write_lock {
        tracing::error!(%error, "checkpoint failed; keep ondeck.db-wal beside ondeck.db");
    }
    let _file_write_guard = store::block_atomic_writes();
    terminate_process(signal)
}

#[cfg(unix)]
mod platform {
    use std::io;
    use std::process::{self, Command};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    pub type Signal = std::ffi::c_int;

    pub struct SignalListener(Signals);

    impl SignalListener {
        pub fn new() -> io::Result<Self> {
            let mut signals = vec![SIGINT, SIGTERM];
            if !is_hangup_ignored() {
                signals.push(SIGHUP);
            }
            Signals::new(signals).map(Self)
        }

        pub fn wait_for_signal(&mut self) -> Option<Signal> {
            self.0.forever().next()
        }
    }

    /// Returns whether the process was started with SIGHUP ignored, as by `nohup`, which a handler
    /// would override. No safe API reads a signal's disposition, but a child process inherits it.
    fn is_hangup_ignored() -> bool {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "kill -HUP $$"]).env_clear();
        command.status().is_ok_and(|status| status.success())
    }

    /// Dies of `signal`, so that the shell resets the terminal and a calling script stops too.
    pub fn terminate_process(signal: Signal) -> ! {
        if let Err(error) = emulate_default_handler(signal) {
            tracing::warn!(signal, %error, "cannot raise the signal again");
        }
        process::exit(1)
    }
}

#[cfg(windows)]
mod platform {
    use std::{io, process};

    use tokio::runtime::{Builder, Runtime};
    use tokio::signal::windows::{self, CtrlBreak, CtrlC, CtrlClose, CtrlLogoff, CtrlShutdown};

    pub type Signal = ();

    /// After a close, logoff or shutdown event, Tokio keeps the process alive until it exits or
    /// Windows' timeout of five seconds expires.
    pub struct SignalListener {
        interrupt: CtrlC,
        break_key: CtrlBreak,
        close: CtrlClose,
        logoff: CtrlLogoff,
        shutdown: CtrlShutdown,
        runtime: Runtime,
    }

    impl SignalListener {
        pub fn new() -> io::Result<Self> {
            let runtime = Builder::new_current_thread().enable_all().build()?;
            let handle = runtime.handle().clone();
            let _context = handle.enter();
            Ok(Self {
                interrupt: windows::ctrl_c()?,
                break_key: windows::ctrl_break()?,
                close: windows::ctrl_close()?,
                logoff: windows::ctrl_logoff()?,
                shutdown: windows::ctrl_shutdown()?,
                runtime,
            })
        }

        pub fn wait_for_signal(&mut self) -> Option<Signal> {
            self.runtime.block_on(async {
                tokio::select! {
                    signal = self.interrupt.recv() => signal,
                    signal = self.break_key.recv() => signal,
                    signal = self.close.recv() => signal,
                    signal = self.logoff.recv() => signal,
                    signal = self.shutdown.recv() => signal,
                }
            })
        }
    }

    pub fn terminate_process((): Signal) -> ! {
        process::exit(1)
    }
}

mod forms;
mod mixed;

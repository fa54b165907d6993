from . import child, companion, recorder

if recorder.JOB:
    child.start()
else:
    recorder.listen()

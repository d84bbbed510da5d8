apiVersion: batch/v1
kind: Job
metadata:
  name: resize
spec:
  completions: 5
  parallelism: 2
  backoffLimit: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: work
        image: busybox:1.36
        command: [sh, -c, "echo resizing; sleep 2; echo done"]

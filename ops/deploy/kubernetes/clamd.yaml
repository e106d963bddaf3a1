# The malware scanner. Its image updates the signatures, and needs twice their memory while it reloads them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-clamd
  labels: &labels {app.kubernetes.io/name: clamd, app.kubernetes.io/part-of: postroom}
spec:
  replicas: 1
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      containers:
        - name: clamd
          image: clamav/clamav-debian:stable
          # Without these, clamd answers OK for a file that it gave up on.
          env:
            - {name: CLAMD_CONF_StreamMaxLength, value: 100M}
            - {name: CLAMD_CONF_MaxFileSize, value: 100M}
            - {name: CLAMD_CONF_MaxScanSize, value: 400M}
            - {name: CLAMD_CONF_AlertExceedsMax, value: "yes"}
          ports: [{name: clamd, containerPort: 3310}]
          resources: {requests: {cpu: 250m, memory: 2Gi}, limits: {memory: 4Gi}}
          startupProbe: {tcpSocket: {port: clamd}, periodSeconds: 10, failureThreshold: 90}
          livenessProbe: {tcpSocket: {port: clamd}, periodSeconds: 60}
---
apiVersion: v1
kind: Service
metadata:
  name: postroom-clamd
  labels: &labels {app.kubernetes.io/name: clamd, app.kubernetes.io/part-of: postroom}
spec:
  selector: *labels
  ports: [{name: clamd, port: 3310, targetPort: clamd}]

# A kind of source that is not configured idles, and may be left out. pod.yaml adds what all processes share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-imap
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: imap}
spec:
  replicas: 1
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [listen, imap]
          resources: {requests: {cpu: 50m, memory: 192Mi}, limits: {memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-graph
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: graph}
spec:
  replicas: 1
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [listen, graph]
          resources: {requests: {cpu: 50m, memory: 192Mi}, limits: {memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-lmtp
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: lmtp}
spec:
  replicas: 1
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [listen, lmtp]
          resources: {requests: {cpu: 50m, memory: 192Mi}, limits: {memory: 1Gi}}
          ports: [{name: lmtp, containerPort: 2424}]
---
apiVersion: v1
kind: Service
metadata:
  name: postroom-lmtp
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: lmtp}
spec:
  selector: *labels
  ports: [{name: lmtp, port: 2424, targetPort: lmtp}]

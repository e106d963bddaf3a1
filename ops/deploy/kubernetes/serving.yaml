# The sweeper with its metrics, the console with the API, its clerk, and Flower. pod.yaml adds what all processes share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-sweeper
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: sweeper}
spec:
  replicas: 2
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      containers:
        - name: postroom
          args: [sweeper]
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
          ports: [{name: metrics, containerPort: 9464}]
---
apiVersion: v1
kind: Service
metadata:
  name: postroom-sweeper
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: sweeper}
spec:
  # The metrics matter most while something is wrong.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: *labels
  ports: [{name: metrics, port: 9464, targetPort: metrics}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-web
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: web}
spec:
  replicas: 2
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [web]
          resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}
          ports: [{name: http, containerPort: 8000}]
          readinessProbe: {httpGet: {path: /login, port: http}, timeoutSeconds: 5}
---
apiVersion: v1
kind: Service
metadata:
  name: postroom-web
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: web}
spec:
  selector: *labels
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-clerk
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: clerk}
spec:
  replicas: 1
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [clerk]
          resources: {requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-flower
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: flower}
spec:
  replicas: 1
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [flower]
          resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 1Gi}}
          ports: [{name: http, containerPort: 5555}]
          readinessProbe: {httpGet: {path: /healthcheck, port: http}, timeoutSeconds: 5}
---
apiVersion: v1
kind: Service
metadata:
  name: postroom-flower
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: flower}
spec:
  selector: *labels
  ports: [{name: http, port: 5555, targetPort: http}]
